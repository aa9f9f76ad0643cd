import { lstat, realpath } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { isWithin } from '../../../platform/paths'
import { refusal } from './revisions'

/** Git does not follow a link in the last place, and the path may be of a file that has been deleted. */
async function withRealFolders(path: string): Promise<string> {
  const folder = dirname(path)
  return folder === path ? path : join(await realpath(folder).catch(() => withRealFolders(folder)), basename(path))
}

/** The paths as git names them, from the repository's `top`. Each must lie within `place`. */
export const pathsFromTop = (paths: readonly string[], cwd: string, top: string, place: string): Promise<string[]> =>
  Promise.all(
    paths.map(async (path) => {
      const named = resolve(cwd, path)
      const real = (await realpath(named).catch(() => null)) === place ? place : await withRealFolders(named)
      if (!isWithin(place, real)) throw refusal(`${path} is outside ${place}. Name a file or folder within it.`)
      return relative(top, real)
    }),
  )

export const isAtOrUnder = (path: string, place: string): boolean => !place || `${path}/`.startsWith(`${place}/`)

/** A slip in a name must not pass for a part of the change with nothing to review. */
export async function refuseUnknown(top: string, paths: readonly string[], changed: readonly string[]): Promise<void> {
  for (const path of paths) {
    if (changed.some((one) => isAtOrUnder(one, path)) || (await lstat(join(top, path)).catch(() => null))) continue
    throw refusal(`${path} is neither in the change nor in the work tree. Check the path.`)
  }
}
