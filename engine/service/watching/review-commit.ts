import type { Git } from '../../../platform/git/git'
import { canResume, isInterrupted } from '../../../shared/history'
import { ReviewRequest } from '../../../shared/request'
import type { ReviewState } from '../../../shared/state'
import type { Background } from '../active-review'
import type { ReviewService } from '../service'
import { Mending, openFindings } from './mending'
import type { Commit, WatchStore } from './store'

const TRIES = 3
const RETRY_MS = 5 * 60_000
/** Older commits stay only while a finding of theirs is open. */
const COMMITS_KEPT = 20

export const isDue = ({ isSettled, failedAt = 0 }: Commit): boolean => !isSettled && Date.now() - failedAt >= RETRY_MS

export interface Job {
  readonly git: Git
  readonly store: WatchStore
  readonly service: ReviewService
  readonly commit: Commit
  readonly model: string | undefined
  readonly background: Background
}

/** Starts a commit's review or takes it up again, and records what came of it. One process at a time may call it. */
export async function reviewCommit(job: Job): Promise<void> {
  const { git, store, commit } = job
  const state = await review(job)
  if (isInterrupted(state.ending)) return
  // A server may be down for a while. A review that the user stopped stays stopped.
  if (state.ending?.kind !== 'stopped' && canResume(state) && commit.failures + 1 < TRIES) {
    store.changeCommit(git.folder, commit.id, { failures: commit.failures + 1, failedAt: Date.now() })
  } else await settle(job, state)
}

async function review({ git, store, service, commit, model, background }: Job): Promise<ReviewState> {
  const begun = commit.review && service.has(commit.review) ? await service.open(commit.review) : null
  if (begun && (!canResume(begun) || (begun.ending?.kind === 'stopped' && !isInterrupted(begun.ending)))) return begun
  if (begun && begun.request?.model === model && (!begun.model || model || service.hasModel)) {
    return (await service.resume(begun.id, background)).done
  }
  const input = { kind: 'git', cwd: git.folder, target: { kind: 'commit', rev: commit.id } }
  const { id, done } = service.start(ReviewRequest.parse({ input, model, passes: 1, revise: false }), background)
  store.changeCommit(git.folder, commit.id, { review: id })
  return done
}

async function settle({ git, store, service, commit }: Job, state: ReviewState): Promise<void> {
  const commits = store.find(git.folder)?.commits ?? []
  const earlier = commits.slice(
    0,
    Math.max(
      0,
      commits.findIndex(({ id }) => id === commit.id),
    ),
  )
  const mending = await Mending.by(git, { commit, state })
  const changes = new Map<string, Partial<Commit>>([[commit.id, { isSettled: true }]])
  const finished = new Set<string>()
  for (const one of earlier.filter(({ isSettled }) => isSettled)) {
    const reviewed =
      one.review && service.has(one.review) ? { commit: one, state: await service.open(one.review) } : null
    if (!reviewed || openFindings(reviewed).length === 0) finished.add(one.id)
    else if (mending) changes.set(one.id, await mending.of(reviewed))
  }
  store.change(git.folder, ({ commits }) => ({
    commits: commits
      .filter(({ id }, index) => index >= commits.length - COMMITS_KEPT || !finished.has(id))
      .map((one) => ({ ...one, ...changes.get(one.id) })),
  }))
}
