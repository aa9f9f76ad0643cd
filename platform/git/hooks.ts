import { basename, dirname, join, resolve } from 'node:path'
import { chunk } from 'es-toolkit'
import type { Git } from './git'

/** The part of `.git` that all worktrees share. */
export const commonFolder = (git: Git): Promise<string> =>
  git.text(['rev-parse', '--path-format=absolute', '--git-common-dir'])

export interface HookPlace {
  readonly path: string
  /** Husky gives the file to `sh`, whatever its mode or first line. */
  readonly isHuskys: boolean
  /** Other repositories run it too. */
  readonly isGlobal: boolean
}

/** The file that the user's own git runs as this hook. */
export async function hookPlace(git: Git, name: string): Promise<HookPlace> {
  const args = ['config', '-z', '--show-scope', '--type=path', '--get-all', 'core.hooksPath']
  const entries = chunk((await git.text(args, { expect: [1] })).split('\0').slice(0, -1), 2)
  // The scope "command" holds only our own setting, which switches hooks off.
  const [scope, named] = entries.findLast(([scope]) => scope !== 'command') ?? []
  const folder = named ? resolve(git.folder, named) : join(await commonFolder(git), 'hooks')
  // Husky writes `.husky/_` anew at each install, and its hooks there run the user's in `.husky`.
  const isHuskys = basename(folder) === '_' && basename(dirname(folder)) === '.husky'
  const isGlobal = (scope === 'global' || scope === 'system') && folder === resolve('/', named ?? '')
  return { path: join(isHuskys ? dirname(folder) : folder, name), isHuskys, isGlobal }
}
