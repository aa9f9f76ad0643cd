import { execFile } from 'node:child_process'
import { access, constants } from 'node:fs/promises'
import { delimiter, isAbsolute, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { once, partition, uniq } from 'es-toolkit'

const LOGIN_SHELL_MS = 5000
/** Without the Command Line Tools, these are stubs that open an installer. */
const APPLE_STUB = /^\/usr\/bin\/(git|python3|swiftc?)$/

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  )

/** Relative folders are left out: they would be looked up in the repository. */
export const foldersOf = (path = ''): string[] => path.split(delimiter).filter((folder) => isAbsolute(folder))

export async function findIn(folders: readonly string[], name: string): Promise<string | null> {
  for (const path of folders.map((folder) => join(folder, name))) {
    if (!(await succeeds(access(path, constants.X_OK)))) continue
    const mayBeStub = process.platform === 'darwin' && APPLE_STUB.test(path)
    if (!mayBeStub || (await succeeds(promisify(execFile)('/usr/bin/xcode-select', ['-p'])))) return path
  }
  return null
}

const loginPath = once(async (): Promise<string | undefined> => {
  const { shellEnv } = await import('shell-env')
  return (await Promise.race([shellEnv(), delay(LOGIN_SHELL_MS, undefined, { ref: false })]))?.PATH
})

/** Where the user's own tools are. An app that is started from the Dock has only the system's folders on its PATH. */
export async function usersFolders(): Promise<string[]> {
  const [system, own] = partition(foldersOf(process.env.PATH), (folder) => /^(\/usr)?\/s?bin$/.test(folder))
  return uniq([...own, ...foldersOf(await loginPath()), ...system])
}
