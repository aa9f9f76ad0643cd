import { writeFile } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { readInside } from '../../platform/confine'
import { isWithin, upFrom } from '../../platform/paths'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { type Finding, isReproduced } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { enclosingProject } from '../workspace/enclosing-project'
import { languageOf } from '../workspace/running/prover'

/** A finding's program as a test for the project's own runner. `folder` is beside the code, if that is on disk. */
export async function regressionTestOf({ plan }: ReviewState, finding: Finding) {
  const file = plan?.files.find(({ path }) => path === finding.file)
  const program = isReproduced(finding) && finding.proof?.program
  if (!file || !program) throw new CrosscheckError('usage', 'That finding has no reproduction to save.')
  const folder = file.disk && dirname(file.disk.path)
  const root = folder && (plan?.project.root ?? enclosingProject(folder))
  const above = folder && root ? upFrom(folder).filter((one) => isWithin(root, one)) : []
  const manifests = await Promise.all(above.map(async (one) => (await readInside(one, 'package.json'))?.text ?? ''))
  const text =
    languageOf(file)?.asTest?.(program.text, { path: file.path, code: file.text, manifest: manifests.join('') }) ??
    program.text
  // Node refuses an import in a .js file of a package that declares CommonJS. Other runners compile it first.
  const needsModuleName = /"type"\s*:\s*"commonjs"/.test(manifests.find(Boolean) ?? '') && text.includes('node:test')
  const name = posix.basename(program.path)
  return { folder, name: needsModuleName ? name.replace(/\.js$/, '.mjs') : name, text }
}

/** Never replaces a file. */
export async function saveBesideCode(folder: string, name: string, text: string): Promise<void> {
  await writeFile(join(folder, name), text, { flag: 'wx' }).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST')
      throw new CrosscheckError('storage', `${name} could not be saved (${messageOf(error)}).`)
    if ((await readInside(folder, name))?.text === text) return
    throw new CrosscheckError('usage', `${name} exists already, with other text. Rename it, and save again.`)
  })
}
