import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { attempt, uniqBy } from 'es-toolkit'
import { z } from 'zod'
import type { Git } from '../../platform/git/git'
import { commonFolder, type HookPlace, hookPlace } from '../../platform/git/hooks'
import { replaceFile } from '../../platform/replace-file'
import { CrosscheckError } from '../../shared/errors'
import { CALL, LAUNCHER, MOVED_SUFFIX, NEW_HOOK, WRAPPER } from './scripts'

const EXECUTABLE = 0o755
const SHELL = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/
/** Husky 8's preamble runs the hook again from its top. */
const PREAMBLE = /^(?:#!.*\n)?(?:\s*\. .*\/husky\.sh"?\n)?/
const READS_OWN_NAME = /basename[^\n]*(?:\$\{?0|\$PROGRAM_NAME|argv\[[01]\]|__file__)|\$\{0##\*\/\}/

/** What `install` changed, by paths from `.git`. Each worktree may have a hook of its own. */
const Changes = z.array(z.object({ hook: z.string(), isNew: z.boolean(), madeFolder: z.string().optional() }))

/** Latin-1 keeps every byte. */
const read = (path: string) => attempt(() => readFileSync(path, 'latin1'))[1] ?? ''
const write = (path: string, text: string, mode?: number) => replaceFile(path, Buffer.from(text, 'latin1'), mode)
const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false })

async function recordOf(git: Git) {
  const folder = await commonFolder(git)
  const path = join(folder, `${LAUNCHER}.json`)
  const changes = attempt(() => Changes.parse(JSON.parse(readFileSync(path, 'utf8'))))[1] ?? []
  return { folder, path, changes, launcher: join(folder, LAUNCHER) }
}

function addCall({ path, isHuskys }: HookPlace): void {
  const [entry, text] = [entryAt(path), read(path)]
  const isShell = SHELL.test(text) || !/^#!|\0/.test(text)
  // At the top, since a hook may end in `exit` or `exec`.
  const withCall = text.replace(PREAMBLE, (start) => start + CALL)
  if (!entry) write(path, NEW_HOOK, EXECUTABLE)
  else if (isHuskys || (entry.isFile() && entry.mode & 0o100 && isShell)) write(path, withCall)
  else wrap(path, text)
}

function wrap(path: string, text: string): void {
  const moved = path + MOVED_SUFFIX
  if (entryAt(moved) || READS_OWN_NAME.test(text)) {
    const cause = entryAt(moved) ? `${moved} is in the way` : 'it goes by its own name'
    throw new CrosscheckError('usage', `${path} cannot be moved aside: ${cause}. Have it run "crosscheck hook run".`)
  }
  renameSync(path, moved)
  write(path, WRAPPER, EXECUTABLE)
}

export async function installHook(git: Git, launcher: string): Promise<HookPlace> {
  const [place, record] = await Promise.all([hookPlace(git, 'pre-commit'), recordOf(git)])
  const { path } = place
  const fromGit = (to: string) => relative(record.folder, to)
  if (path.startsWith('/dev/null/')) {
    throw new CrosscheckError('usage', 'Hooks are switched off: core.hooksPath is /dev/null. Unset it first.')
  }
  if (!read(path).includes(CALL)) {
    const made = mkdirSync(dirname(path), { recursive: true })
    const change = { hook: fromGit(path), isNew: !entryAt(path), madeFolder: made && fromGit(made) }
    addCall(place)
    replaceFile(record.path, JSON.stringify(uniqBy([change, ...record.changes], ({ hook }) => hook)))
  }
  replaceFile(record.launcher, launcher)
  return place
}

/** Whatever the user has added since is kept. */
function removeCall(path: string, isNew: boolean): void {
  const text = read(path)
  if (text === WRAPPER && entryAt(path + MOVED_SUFFIX)) renameSync(path + MOVED_SUFFIX, path)
  else if (text === NEW_HOOK && isNew) rmSync(path)
  else if (text.includes(CALL)) write(path, text.replace(CALL, ''))
}

/** False if it was not installed. A line that came from a teammate's commit stays, and does nothing. */
export async function uninstallHook(git: Git): Promise<boolean> {
  const { folder, path, changes, launcher } = await recordOf(git)
  const wasInstalled = existsSync(launcher)
  for (const { hook, isNew, madeFolder } of changes) {
    removeCall(resolve(folder, hook), isNew)
    if (!madeFolder) continue
    const made = resolve(folder, madeFolder)
    // Only an empty folder goes.
    for (let at = dirname(resolve(folder, hook)); at.startsWith(made); at = dirname(at)) attempt(() => rmdirSync(at))
  }
  for (const own of [path, launcher]) rmSync(own, { force: true })
  return wasInstalled
}
