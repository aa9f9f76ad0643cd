import { readdir } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { readInside } from '../../platform/confine'
import { refuseIfTooMany } from '../../shared/limits'
import type { Skipped } from '../../shared/source'
import { enclosingProject } from '../workspace/enclosing-project'
import { type IgnoreFile, ignoring, isIgnored } from '../workspace/listing'
import { foldersDownTo } from './folders'
import { NO_CHOICE } from './globs'
import { problemOf, refuseUnreadable } from './read-file'
import { mayHoldSecrets } from './secrets/names'
import { EXCLUDED, MAY_HOLD_SECRETS, reasonByFolder, reasonByPath, unlessIncluded } from './skip'

const VERSION_CONTROL = /^\.(git|hg|svn|jj)$/

/**
 * The files that git would not ignore, relative to the folder. No link is followed. The walk is ours because a glob
 * passes over a name that holds a line break.
 */
export async function listFolder(
  folder: string,
  signal?: AbortSignal,
  choice = NO_CHOICE,
): Promise<{ paths: string[]; skipped: Skipped[] }> {
  const project = enclosingProject(folder) ?? folder
  const start = relative(project, folder).replace(/.$/s, '$&/')
  const withIgnoreFile = async (within: string, inherited: readonly IgnoreFile[]) => {
    const own = await readInside(project, `${within}.gitignore`)
    return own ? [ignoring(within, own.text, process.platform === 'darwin'), ...inherited] : inherited
  }
  let above: readonly IgnoreFile[] = []
  for (const parent of start ? foldersDownTo(start.slice(0, -1)) : [])
    above = await withIgnoreFile(parent && `${parent}/`, above)
  // Whoever names an ignored or a vendored folder wants it read.
  if (start && isIgnored(start, above)) above = []
  const judgedFrom = reasonByFolder(start) ? start.length : 0

  const paths: string[] = []
  const skipped: Skipped[] = []
  const skip = (path: string, reason: string, unread = false) =>
    skipped.push({ path: path.slice(start.length).replace(/\/$/, ''), reason, unread })
  const queue = [{ within: start, inherited: above }]
  for (const { within, inherited } of queue) {
    signal?.throwIfAborted()
    const entries = await readdir(join(project, within), { withFileTypes: true }).catch((error) => {
      if (within === start) refuseUnreadable(folder)(error)
      skip(within, problemOf(error), true)
      return []
    })
    const rules = await withIgnoreFile(within, inherited)
    for (const entry of entries) {
      const path = within + entry.name + (entry.isDirectory() ? '/' : '')
      if (VERSION_CONTROL.test(entry.name) || isIgnored(path, rules)) continue
      const [judged, inner] = [path.slice(judgedFrom), path.slice(start.length).replace(/\/$/, '')]
      const reason = entry.isDirectory()
        ? unlessIncluded(reasonByFolder(judged), choice.includesWithin(inner))
        : unlessIncluded(reasonByPath(judged, 'found'), choice.includes(inner))
      if (choice.excludes(inner)) skip(path, EXCLUDED)
      else if (reason) skip(path, reason)
      else if (entry.isDirectory()) queue.push({ within: path, inherited: rules })
      else if (entry.isSymbolicLink()) skip(path, 'symbolic link, not followed')
      else if (!entry.isFile()) skip(path, 'not a regular file')
      // In a folder, as against a change, nothing says that such a file is about to be shared.
      else if (mayHoldSecrets(path)) skip(path, MAY_HOLD_SECRETS)
      else refuseIfTooMany(folder, paths.push(path.slice(start.length)))
    }
  }
  return { paths: paths.sort(), skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)) }
}
