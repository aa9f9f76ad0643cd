import { readdir } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { attempt } from 'es-toolkit'
import pLimit from 'p-limit'
import { readInside } from '../../platform/confine'
import { readBlobs } from '../../platform/git/blobs'
import { Git } from '../../platform/git/git'
import { listTree } from '../../platform/git/repository'
import { decodeText } from '../../platform/text-encoding'
import type { Revision } from '../../shared/source'

/** A project's regular files, wherever they are kept. Paths start at the root, and a folder's ends in a slash. */
export interface Tree {
  /** The names in a folder; the root's path is empty. */
  namesIn(folder: string): Promise<string[]>
  /** In order. Null for a file that is not text or is too large, and undefined for one that cannot be had. */
  read(paths: readonly string[]): Promise<(string | null | undefined)[]>
}

const FILES_AT_ONCE = 16

export const folderTree = (root: string): Tree => ({
  async namesIn(folder) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    return entries.flatMap((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.isFile() ? entry.name : []))
  },
  read: (paths) => pLimit(FILES_AT_ONCE).map(paths, async (path) => (await readInside(root, path))?.text ?? null),
})

/** What git holds under `root`, which may be any folder of a repository. The work tree plays no part. */
export async function revisionTree(
  root: string,
  { commit, staged = [] }: Revision,
  signal: AbortSignal,
): Promise<Tree> {
  const git = await Git.in(root, signal)
  const files = (await listTree(git, commit)).filter(({ kind }) => kind === 'file')
  const ids = new Map(files.map(({ path, id }) => [path, id]))
  const prefix = await git.text(['rev-parse', '--show-prefix'])
  for (const { path, blob } of staged.filter(({ path }) => path.startsWith(prefix))) {
    if (blob) ids.set(path.slice(prefix.length), blob)
    else ids.delete(path.slice(prefix.length))
  }

  const folders = new Map<string, Set<string>>()
  const enter = (path: string) => {
    const folder = path.slice(0, path.lastIndexOf(posix.basename(path)))
    if (folder && !folders.has(folder)) enter(folder)
    folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(path.slice(folder.length)))
  }
  for (const path of ids.keys()) enter(path)

  return {
    namesIn: async (folder) => [...(folders.get(folder) ?? [])],
    async read(paths) {
      const blobs = await readBlobs(
        git,
        paths.flatMap((path) => ids.get(path) ?? []),
      )
      return paths.map((path) => {
        const blob = blobs.get(ids.get(path) ?? '')
        return blob && (blob === 'too-large' ? null : attempt(() => decodeText(blob, path).text)[1])
      })
    },
  }
}
