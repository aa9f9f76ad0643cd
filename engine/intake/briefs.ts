import { realpath, stat } from 'node:fs/promises'
import { isAbsolute, join, posix, relative } from 'node:path'
import { uniq } from 'es-toolkit'
import { namesInside, pathInside } from '../../platform/confine'
import type { Git } from '../../platform/git/git'
import { listTree } from '../../platform/git/repository'
import { Unreadable } from '../../shared/errors'
import type { Skipped } from '../../shared/source'
import { MISSING, readStored } from './git/contents'
import { readTextFile } from './read-file'

/** The Markdown files that tell reviewers what to look for, wherever they are kept. */
export interface Briefs {
  namesIn(folder: string): Promise<string[]>
  /** The text, which is empty if there is no such file, or why it was not read. */
  read(path: string): Promise<string | Omit<Skipped, 'path'>>
}

const STRAY_LINK = { reason: 'a link that does not lead to Markdown in the project', unread: false }
const MOST_LINKS = 8

const isMarkdown = (path: string) => /\.md$/i.test(path)
const unread = (problem: string) => ({ reason: `it tells reviewers what to look for, and ${problem}`, unread: true })

export const briefsOnDisk = (root: string): Briefs => ({
  namesIn: (folder) => namesInside(root, folder),
  async read(path) {
    const target = await realpath(join(root, path)).catch(() => null)
    if (!target || !(await stat(target)).isFile()) return ''
    // Rule files are often links to one shared file.
    if (!isMarkdown(target) || !(await pathInside(root, relative(await realpath(root), target)))) return STRAY_LINK
    try {
      return (await readTextFile(target)).text
    } catch (error) {
      if (error instanceof Unreadable) return unread(error.problem)
      throw error
    }
  },
})

/** As they stood in `base`, so that a change cannot weaken them. One that the base lacks is read from the disk. */
export async function briefsAt(git: Git, base: string): Promise<Briefs> {
  const markdown = (await listTree(git, base)).filter(({ path, kind }) => kind !== 'other' && isMarkdown(path))
  const committed = new Map(markdown.map((entry) => [entry.path, entry]))
  const disk = briefsOnDisk(git.folder)

  async function read(path: string, links = 0): ReturnType<Briefs['read']> {
    const entry = committed.get(path)
    if (!entry) return disk.read(path)
    const content = (await readStored(git, [entry.id])).get(entry.id) ?? MISSING
    if (!('text' in content)) return unread(`was not read from ${base.slice(0, 7)}: ${content.reason}`)
    if (entry.kind === 'file') return content.text
    const target = posix.join(posix.dirname(path), content.text)
    const isStray = isAbsolute(content.text) || target.startsWith('../') || !isMarkdown(target)
    return isStray || links === MOST_LINKS ? STRAY_LINK : read(target, links + 1)
  }

  return {
    read,
    async namesIn(folder) {
      const inside = [...committed.keys()].filter((path) => posix.dirname(path) === folder)
      return uniq([...inside.map((path) => posix.basename(path)), ...(await disk.namesIn(folder))])
    },
  }
}
