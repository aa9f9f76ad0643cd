import { lstat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { namesInside, readInside } from '../../../platform/confine'
import type { Git } from '../../../platform/git/git'
import { listTree } from '../../../platform/git/repository'
import { readStored } from '../git/contents'

/** Where the team's files are read from. */
export interface Shelf {
  /** Absolute. Paths count from here. */
  readonly top: string
  /** A file's name in an error. */
  label(path: string): string
  /** These files, and those directly in these folders, which end in a slash. Null for one that is there and is not plain text. */
  read(paths: readonly string[]): Promise<Map<string, string | null>>
}

export const shelfOnDisk = (top: string): Shelf => ({
  top,
  label: (path) => join(top, path),
  async read(paths) {
    const texts = new Map<string, string | null>()
    for (const wanted of paths) {
      const names = wanted.endsWith('/') && (await namesInside(top, wanted))
      for (const path of names ? names.map((name) => posix.join(wanted, name)) : [wanted]) {
        if (await lstat(join(top, path)).catch(() => null)) texts.set(path, (await readInside(top, path))?.text ?? null)
      }
    }
    return texts
  },
})

export const shelfAt = (git: Git, commit: string): Shelf => ({
  top: git.folder,
  label: (path) => `${path} (as committed in ${commit.slice(0, 7)})`,
  async read(paths) {
    if (paths.length === 0) return new Map()
    const entries = await listTree(git, commit, paths)
    const ids = entries.filter(({ kind }) => kind === 'file').map(({ id }) => id)
    const blobs = await readStored(git, ids)
    return new Map(
      entries.map(({ path, id, kind }) => {
        const blob = kind === 'file' && blobs.get(id)
        return [path, blob && 'text' in blob ? blob.text : null]
      }),
    )
  },
})
