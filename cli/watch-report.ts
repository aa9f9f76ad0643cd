import type { WatchedCommit } from '../shared/api/watching'
import { oneLine } from '../shared/words'
import { shortId } from './references'

/** A line for the commit, and one for each of its blockers. */
export function describeCommit({ id, subject, review, open }: WatchedCommit): string[] {
  const ending = review?.ending
  const outcome = ending?.kind === 'failed' ? `Not reviewed. ${ending.failure.message}` : (review?.verdict ?? 'Stopped')
  const blockers = open.filter(({ tier }) => tier === 'BLOCKER')
  return [
    `${id.slice(0, 7)} ${oneLine(subject)}: ${outcome}`,
    ...blockers.map(({ place, title }) => `  BLOCKER ${place} ${oneLine(title)}`),
    ...(review && open.length > 0 ? [`  crosscheck history show ${shortId(review.id)}`] : []),
  ]
}
