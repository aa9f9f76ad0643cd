import type { Ending } from '../../shared/events'
import { INTERRUPTED, isInterrupted, isOutOfTime } from '../../shared/history'
import { NO_USAGE } from '../../shared/model'
import { findingsThatAre, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import type { Journal } from '../journal'
import { ratingOf } from './confidence'
import { revertSuspects } from './recheck'
import { reduce } from './reduce'
import { aggregate } from './verdict'
import { settle } from './verify'

/** Gives a review that did not reach its end a verdict on what it had found. */
export function keepWhatWasFound(journal: Journal, ending: Ending): void {
  if (journal.state.passes.length === 0 && !isOutOfTime(ending)) return
  const reason = reasonFor(ending, journal.state)
  journal.emit({ type: 'incomplete', reason })
  for (const event of reduce(journal.state, new Map())) journal.emit(event)
  for (const finding of findingsThatAre(journal.state, 'merged', 'verifying')) {
    settle(
      journal,
      finding,
      finding.tier === 'NIT' ? { kind: 'none' } : { kind: 'unverified', reason: 'Its skeptics did not finish.' },
    )
  }
  revertSuspects(journal)
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  journal.emit({ type: 'rated', rating: ratingOf(journal.state, { confidence: 'low', reason }) })
}

/** Ends a review whose process died, as a quit would have. */
export function endInterrupted(journal: Journal): void {
  for (const { id, status } of Object.values(journal.state.calls)) {
    if (status === 'done' || status === 'failed') continue
    journal.emit({ type: 'call-ended', call: id, usage: NO_USAGE, thoughtCut: false, failure: 'It was interrupted.' })
  }
  keepWhatWasFound(journal, INTERRUPTED)
  journal.emit({ type: 'ended', ending: INTERRUPTED })
}

function outOfTimeReason({ request, usage }: ReviewState): string {
  const cause = `The time limit of ${count(request?.maxTime ?? 0, 'second')}`
  if (usage.outputTokens === 0) return `${cause} ran out before the model finished a new answer. Give it longer.`
  const how = request?.cache
    ? 'Resume it in the app, or run the same command again'
    : 'Resume it in the app, or run the command again without --no-cache'
  return `${cause} was too short for the whole review. ${how}: the answers so far are kept.`
}

function reasonFor(ending: Ending, state: ReviewState): string {
  if (isOutOfTime(ending)) return outOfTimeReason(state)
  if (ending.kind === 'failed') return `The review failed. ${ending.failure.message}`
  return isInterrupted(ending) ? 'The review was interrupted.' : 'The review was stopped.'
}
