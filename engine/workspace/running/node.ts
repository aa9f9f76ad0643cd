import { appendFile, readFile, writeFile } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { uniq } from 'es-toolkit'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import { packageFolder } from '../../../platform/unpacked'
import { type Language, LOOP_SECONDS } from './language'
import harness from './node-harness.js?raw'
import { readReport } from './report'

const EXPORTS = /^\s*export\b|\bexports\b\s*[.=[]/m
const LOADS_TEST = /^(import|const) .*\btest\b.* (from|= require\()/m
const DECLARED = /^(?:async +)?(?:function\*? *|(?:class|const|let|var) +)([\w$]+)/gm

/** A paste or a script exports nothing, so its copy exports all that it declares. */
function missingExports(path: string, text: string): string {
  const names = uniq(Array.from(text.matchAll(DECLARED), ([, name]) => name)).join(', ')
  if (EXPORTS.test(text)) return ''
  return path.endsWith('.cjs') ? `\nmodule.exports = { ${names} }\n` : `\nexport { ${names} }\n`
}

export const node: Language = {
  needs: 'Node.js',
  seconds: 30,
  findToolchain: TOOLCHAINS.node,
  fileName: (stem, extension, words) => `${stem}.${words.join('-')}.test${extension.replace(/^\.[cm]/, '.')}`,
  instructions({ path, text }) {
    const { name, ext, base } = parse(path)
    const isTyped = /^\.tsx?$/.test(ext)
    return [
      `Write ${ext.includes('ts') ? 'TypeScript' : 'JavaScript'}: one call of the global test('name', () => { … }), which may be async. Import no test framework.`,
      `Check with: import assert from 'node:assert/strict'. Load the code with an import from './${isTyped ? name : base}'`,
      EXPORTS.test(text)
        ? '(only what it exports can be imported).'
        : '(all that it declares can be imported by name).',
    ].join(' ')
  },
  async prepare({ scratch, subject, program, mustCall }, toolchain) {
    const [script, report, jiti] = [join(scratch, 'harness.mjs'), join(scratch, 'report.json'), packageFolder('jiti')]
    await writeFile(script, harness)
    const added = missingExports(subject, await readFile(subject, 'utf8'))
    await appendFile(subject, added)
    const settings = [program, subject, report, String(LOOP_SECONDS), jiti, String(mustCall && added !== '')]
    return {
      command: [[toolchain.program, '--no-warnings', script, ...settings]],
      readable: [jiti],
      observe: () => readReport(report),
    }
  },
  asTest(program, { path, code, manifest }) {
    const text = EXPORTS.test(code)
      ? program
      : `// ${parse(path).base} must first export what this test imports.\n${program}`
    if (LOADS_TEST.test(text) || (/"jest"/.test(manifest) && !/"vitest"/.test(manifest))) return text
    return `import { test } from '${/"vitest"/.test(manifest) ? 'vitest' : 'node:test'}'\n${text}`
  },
}
