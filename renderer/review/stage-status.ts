import type { Stage } from '../../shared/events'
import { hasFitModel, type PassState, type ReviewState } from '../../shared/state'
import type { Status } from '../ui/StatusIcon'

/** A stage that ran to its end earns a tick only if a model did its work in it. */
function outcomeOf(review: ReviewState, { pass, reviews }: PassState, stage: Stage): Status {
  if (stage === 'review') {
    if (reviews.some(({ failed }) => failed)) return 'failed'
    return review.modelCheck?.kind === 'absent' ? 'skipped' : 'done'
  }
  if (stage === 'verify') {
    const hasVote = Object.values(review.findings).some((finding) => finding.pass === pass && finding.votes.length > 0)
    return hasVote ? 'done' : 'skipped'
  }
  return stage === 'revise' && !hasFitModel(review) ? 'skipped' : 'done'
}

export function statusOf(review: ReviewState, pass: number, stage: Stage): Status {
  const { passes, ending, pausedAt } = review
  const state = passes[pass - 1]
  const status = state?.stages[stage]
  if (state && status === 'done') return outcomeOf(review, state, stage)
  if (status === 'running' && pausedAt !== null) return 'paused'
  if (!ending) return status ?? 'waiting'
  if (status === 'running') return ending.kind === 'failed' ? 'failed' : 'stopped'
  return status ?? 'skipped'
}
