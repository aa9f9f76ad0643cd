import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { chunk } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import type { Skipped } from '../../../shared/source'
import { IN_LFS } from '../skip'

/** The size that the file had on disk when git last took it in. */
async function recordedSize(git: Git, path: string): Promise<number> {
  const entry = await git.text(['ls-files', '-z', '--debug', '--', `:(literal)${path}`])
  return Number(/^ +size: (\d+)/m.exec(entry.slice(entry.indexOf('\0') + 1))?.[1])
}

/**
 * The files that git stores through a filter, such as git-crypt. No filter is run, so what is on disk cannot be compared
 * with what is stored, and may be a secret's clear text. Notebooks are compared by their code, which filters keep.
 */
export async function filteredAmong(git: Git, head: string, paths: readonly string[]): Promise<Skipped[]> {
  if (git.filters.length === 0 || paths.length === 0) return []
  const input = paths.map((path) => `${path}\0`).join('')
  const attributes = (await git.text(['check-attr', '-z', '--stdin', 'filter'], { input })).split('\0')
  const staged = new Set(await git.list(['diff', '--name-only', '-z', '--no-renames', '--cached', head, '--']))
  const skipped: Skipped[] = []
  for (const [path = '', , filter = ''] of chunk(attributes, 3)) {
    if (!git.filters.includes(filter) || path.endsWith('.ipynb')) continue
    const stats = await lstat(join(git.folder, path)).catch(() => null)
    if (!stats?.isFile()) continue
    if (filter === 'lfs') skipped.push({ path, reason: IN_LFS, unread: false })
    else if (!staged.has(path) && stats.size === (await recordedSize(git, path))) {
      skipped.push({
        path,
        reason: `stored through the git filter ${filter}, and its size is unchanged`,
        unread: false,
      })
    } else {
      const reason = `stored through the git filter ${filter}, which is not run. Name the file to review its clear text`
      skipped.push({ path, reason, unread: true })
    }
  }
  return skipped
}
