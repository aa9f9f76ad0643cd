import { createHash } from 'node:crypto'
import { isEqual, takeWhile } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import { commitOf } from '../../../platform/git/repository'
import type { Bookmark, Commit, WatchStore } from './store'

const ENTRIES_READ = 1000
/** Of the commits that were made while nothing was watching. */
const MOST_CAUGHT_UP = 20
/** The reflog's words for new work. A rebase, a pull, a merge, a cherry-pick, a reset and a checkout have others. */
const NEW_WORK = /^(?:commit(?: \((?:initial|amend)\))?|revert):/

interface Move extends Bookmark {
  readonly id: string
  readonly subject: string
  readonly isOwnWork: boolean
  readonly isAmend: boolean
}

/** Where HEAD has been, the latest first. */
async function readReflog(git: Git): Promise<Move[]> {
  if (!(await commitOf(git, 'HEAD'))) return []
  const format = '--format=%H%n%gd%n%gs%n%ae%n%ce%n%P%n%s'
  const entries = await git.list(['log', '-g', '-z', `-n${ENTRIES_READ}`, '--date=unix', format, 'HEAD', '--'])
  return entries.map((text) => {
    const [id = '', selector = '', action = '', author = '', committer = '', parents = '', subject = ''] =
      text.split('\n')
    const at = Number(/\{(\d+)\}/.exec(selector)?.[1] ?? 0)
    // Whoever commits here is the user, under whichever address they use for this repository.
    const isOwnWork =
      NEW_WORK.test(action) && author.toLowerCase() === committer.toLowerCase() && !parents.includes(' ')
    return { entry: `${id} ${action}`, at, id, subject, isOwnWork, isAmend: action.startsWith('commit (amend)') }
  })
}

const bookmarkOf = (move: Move | undefined): Bookmark | null => (move ? { entry: move.entry, at: move.at } : null)

export const bookmarkNow = async (git: Git): Promise<Bookmark | null> => bookmarkOf((await readReflog(git))[0])

function movesSince(moves: readonly Move[], bookmark: Bookmark | null): readonly Move[] {
  if (!bookmark) return moves
  const index = moves.findLastIndex((move) => isEqual(bookmarkOf(move), bookmark))
  // Git expires old entries.
  return index >= 0 ? moves.slice(0, index) : takeWhile(moves, ({ at }) => at >= bookmark.at)
}

/** Like `git patch-id`, which would take an amend that only indents Python for the same change. Empty for no change. */
async function patchIdOf(git: Git, id: string): Promise<string> {
  const patch = await git.text(['log', '-1', '-p', '-U3', '--root', '--format=', id, '--']).catch(() => id)
  return (
    patch &&
    createHash('sha256')
      .update(patch.replace(/^(?:index|@@) .*$/gm, ''))
      .digest('hex')
  )
}

const isAncestor = async (git: Git, earlier: string, later: string) =>
  (await git.run(['merge-base', '--is-ancestor', earlier, later], { expect: [1, 128] })).code === 0

async function withMove(git: Git, commits: Commit[], move: Move, before: Move | undefined): Promise<Commit[]> {
  const { id, subject } = move
  const patch = await patchIdOf(git, id)
  if (!patch || commits.some((one) => one.id === id)) return commits
  const amends = move.isAmend ? before?.id : undefined
  const amendedPatch = amends && (await patchIdOf(git, amends))
  const twin = commits.findLast((one) => one.patch === patch)
  if (amendedPatch === patch) return commits.map((one) => (one === twin ? { ...one, subject } : one))
  // A change that was undone and is made again brings its problems back.
  if (twin && !amends && Object.keys(twin.closed).length === 0 && !(await isAncestor(git, twin.id, id))) return commits
  const needless = commits.findLast((one) => one.patch === amendedPatch && !one.isSettled)
  return [
    ...commits.filter((one) => one !== needless),
    {
      id,
      subject,
      patch,
      amends: needless ? needless.amends : amends,
      isSettled: false,
      failures: 0,
      closed: {},
      renames: [],
    },
  ]
}

/** Queues the commits that the user has made since the bookmark. */
export async function queueNewCommits(git: Git, store: WatchStore): Promise<void> {
  for (;;) {
    const known = store.find(git.folder)
    const moves = await readReflog(git)
    const fresh = known ? movesSince(moves, known.bookmark) : []
    if (!known || fresh.length === 0) return
    let { commits } = known
    for (const move of fresh
      .filter(({ isOwnWork }) => isOwnWork)
      .slice(0, MOST_CAUGHT_UP)
      .reverse()) {
      commits = await withMove(git, commits, move, moves[moves.indexOf(move) + 1])
    }
    let isCurrent = false
    store.change(git.folder, (now) => {
      // Another watcher may have written meanwhile.
      isCurrent = isEqual(now, known)
      return isCurrent ? { commits, bookmark: bookmarkOf(moves[0]) } : {}
    })
    if (isCurrent) return
  }
}
