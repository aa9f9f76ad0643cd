import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import { isWithin, upFrom } from '../paths'

/** The folder that is copied for a test run. */
export interface CopiedProject {
  /** With its links resolved. */
  readonly root: string
  /** Where the command runs, relative to `root`. */
  readonly workingFolder: string
}

export const refuseToCopy = (root: string, why: string): CrosscheckError =>
  new CrosscheckError(
    'input',
    `Code is run in a copy of the project, but ${root} ${why}. Start from the project's own folder, or review without running it.`,
  )

/** The repository around `cwd`, else `cwd`; for files that lie outside that, the folder that they have in common. */
export async function projectOf(cwd: string, paths: readonly string[]): Promise<CopiedProject> {
  const start = await realpath(cwd)
  const home = await realpath(homedir()).catch(homedir)
  // A repository of dotfiles does not make the home folder a project.
  const repository = upFrom(start).find((folder) => !isWithin(folder, home) && existsSync(join(folder, '.git')))
  const own = repository ?? start

  const files = await Promise.all(paths.map(async (path) => ({ path, folder: await realpath(dirname(path)) })))
  const folders = files.map(({ folder }) => folder)
  const holdsAll = files.every(({ path, folder }) => isWithin(own, folder) || isWithin(resolve(cwd), path))
  const common = upFrom(folders[0] ?? own).find((above) => folders.every((folder) => isWithin(above, folder)))
  const root = holdsAll ? own : (common ?? own)

  if (isWithin(root, home)) throw refuseToCopy(root, root === home ? 'is your home folder' : 'holds your home folder')
  return { root, workingFolder: isWithin(root, start) ? relative(root, start) : '' }
}
