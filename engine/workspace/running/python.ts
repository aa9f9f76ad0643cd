import { writeFile } from 'node:fs/promises'
import { basename, dirname, join, relative } from 'node:path'
import { importPathFor } from '../../../platform/project-copy/environment'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import { type Language, LOOP_SECONDS } from './language'
import harness from './python-harness.py?raw'
import { readReport } from './report'

function moduleOf({ path, text, source }: Parameters<Language['instructions']>[0]): string {
  const [root] = source ? importPathFor([source]) : []
  const inPackage = root && source && root !== dirname(source) && relative(root, source)
  // A package needs no __init__.py, and only its relative imports give it away.
  const name = inPackage || (/^from \./m.test(text) ? path : basename(path))
  return name.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.')
}

export const python: Language = {
  needs: 'Python 3',
  seconds: 30,
  findToolchain: TOOLCHAINS.python,
  fileName: (stem, _, words) => `${['test', stem.replace(/\W/g, '_'), ...words].join('_')}.py`,
  instructions(file) {
    const name = moduleOf(file)
    const load =
      /^[\w.]+$/.test(name) && !/(^|\.)\d/.test(name)
        ? `from ${name} import …`
        : `importlib.import_module(${JSON.stringify(name)})`
    return `Write Python: one function named test_…, with no arguments, that checks with a plain assert and a message that shows the actual value. It is called for you. Load the code with: ${load}`
  },
  async prepare({ root, scratch, subject, program, mustCall }, toolchain) {
    const [script, report] = [join(scratch, 'harness.py'), join(scratch, 'report.json')]
    await writeFile(script, harness)
    const importPath = [...importPathFor([subject]), root, join(root, 'src')]
    const settings = [program, subject, report, String(LOOP_SECONDS), String(mustCall)]
    return {
      command: [[toolchain.program, '-B', script, ...settings, ...importPath]],
      env: { PYTHONHASHSEED: '0' },
      observe: () => readReport(report),
    }
  },
}
