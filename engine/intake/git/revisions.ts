import { uniq } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import { commitOf, emptyTree, listBranches } from '../../../platform/git/repository'
import { CrosscheckError } from '../../../shared/errors'

const MOST_COMMITS = 40

export const refusal = (message: string) => new CrosscheckError('input', message)

export async function commitNamed(git: Git, name: string): Promise<string> {
  const commit = await commitOf(git, name)
  if (!commit) throw refusal(`Unknown ref: ${name} is no branch, tag or commit here. Check the name, or fetch it.`)
  return commit
}

export async function defaultBase(git: Git, remedy: string): Promise<string> {
  const { defaultBranch } = await listBranches(git)
  if (!defaultBranch) throw refusal(`No default branch was found in ${git.folder}. ${remedy}`)
  return defaultBranch
}

/** The commit at which `head` left `base`. */
export async function forkOf(git: Git, base: string, head: string): Promise<string> {
  const fork = await git.text(['merge-base', await commitNamed(git, base), head], { expect: [1] })
  if (fork) return fork
  throw refusal(`The change shares no history with ${base}. Name another base, or run git fetch --unshallow.`)
}

/** The first parent, or the empty tree for a root commit. */
export async function parentOf(git: Git, commit: string): Promise<string> {
  // Only the object itself tells a root from the edge of a shallow clone, where every file would seem new.
  const parent = /^tree \w+\nparent (\w+)/.exec(await git.text(['cat-file', 'commit', commit]))?.[1]
  if (!parent) return emptyTree(git)
  if (await commitOf(git, parent)) return parent
  throw refusal(`The parent of ${commit.slice(0, 7)} is not in this shallow clone. Run git fetch --deepen=1.`)
}

/** What the authors say of the commits after `base`, the oldest first. */
export async function messagesBetween(git: Git, base: string, head: string): Promise<string> {
  const options = ['-z', '--no-merges', '--reverse', `--max-count=${MOST_COMMITS}`, '--format=%B']
  const messages = await git.list(['log', ...options, `${base}..${head}`, '--'])
  return uniq(messages.map((message) => message.trim())).join('\n')
}

/** The two commits that `git diff` would compare. A side that is left out is HEAD. */
export async function sidesOf(git: Git, range: string): Promise<[base: string, head: string]> {
  const [, from, dots, to] = /^(.*?)(\.{2,3})(.*)$/s.exec(range) ?? []
  if (!dots || (!from && !to)) throw refusal(`${range} is not a range. Give two commits, as in main..HEAD or v1...v2.`)
  const head = await commitNamed(git, to || 'HEAD')
  return [await (dots === '..' ? commitNamed(git, from || 'HEAD') : forkOf(git, from || 'HEAD', head)), head]
}
