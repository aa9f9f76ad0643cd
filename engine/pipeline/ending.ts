import { toFailure } from '../../shared/errors'
import type { Ending } from '../../shared/events'
import { isInterrupted, isOutOfTime } from '../../shared/history'
import type { Journal } from '../../shared/journal'
import { NO_USAGE } from '../../shared/model'
import { findingsThatAre, hasFailedStage, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { analysing } from '../analysers/analysing'
import type { Analysers } from '../analysers/analysis'
import { conclude, type Opinion } from '../stages/conclude/confidence'
import { reduce } from '../stages/reduce/reduce'
import { blameSuspects, takeBackFaultyEdits } from '../stages/revise/take-back'
import { settle } from '../stages/verify/verify'
import { compareWith } from '../triage/compare'
import { type Dismissals, dismissedAmong } from '../triage/dismissals'

/** What a review needs to end. It asks no model, so it can be ended long after its process has died. */
export interface EndingTools {
  readonly analysers: Analysers
  /** Absent where the user's own dismissals have no say, as in a measurement. */
  readonly dismissals?: Dismissals
}

/**
 * The one way in which a review ends: finished, stopped, out of time, failed or killed. Each step clears up what a
 * stage may have left half done, and so does nothing after a whole run. The last event is always `ended`.
 */
export async function endReview(journal: Journal, how: Ending, tools: EndingTools, opinion: Opinion | null = null) {
  let ending = how
  try {
    endOpenCalls(journal)
    ending = keepFurtherRun(journal, ending)
    if (journal.state.passes.length > 0 || isOutOfTime(ending)) {
      const reason = reasonFor(ending, journal.state)
      if (reason) journal.emit({ type: 'incomplete', reason })
      await settleOpenFindings(journal, tools)
      blameSuspects(journal)
      await takeBackFaultyEdits(journal, analysing(tools.analysers))
      conclude(journal, reason ? { confidence: 'low', reason } : opinion)
      const { recall } = journal.state
      if (recall?.previous)
        journal.emit({
          type: 'compared',
          compared: compareWith(recall.findings, journal.state, ending.kind === 'done'),
        })
    }
  } catch (error) {
    ending = { kind: 'failed', failure: toFailure(error) }
  }
  journal.emit({ type: 'ended', ending })
}

function endOpenCalls(journal: Journal): void {
  for (const { id, status } of Object.values(journal.state.calls)) {
    if (status === 'done' || status === 'failed') continue
    journal.emit({ type: 'call-ended', call: id, usage: NO_USAGE, thoughtCut: false, failure: 'It was interrupted.' })
  }
}

const answersIn = ({ calls }: ReviewState) => Object.values(calls).filter(({ status }) => status === 'done').length

/** Resuming never loses a finding: a run that gets no further than the one before it gives way to that one. */
function keepFurtherRun(journal: Journal, ending: Ending): Ending {
  const { state } = journal
  const isWhole = ending.kind === 'done' && !hasFailedStage(state)
  if (!state.beforeReplay || isWhole || answersIn(state) > answersIn(state.beforeReplay)) return ending
  const cause = Object.values(state.calls).findLast(({ failure }) => failure)?.failure ?? ''
  journal.emit({ type: 'replay-abandoned' })
  const message = `Resuming got no further, so the earlier findings are kept. ${cause}`.trim()
  return ending.kind === 'done' ? { kind: 'failed', failure: { code: 'model', message } } : ending
}

async function settleOpenFindings(journal: Journal, { dismissals }: EndingTools): Promise<void> {
  const { state } = journal
  // Dismissals that cannot be read may be the very reason for this ending.
  const dismissed =
    state.plan && (await dismissedAmong(state.plan, findingsThatAre(state, 'found'), dismissals).catch(() => null))
  for (const event of await reduce(state, dismissed ?? undefined)) journal.emit(event)
  const unfinished = { kind: 'unverified', reason: 'Its skeptics did not finish.' } as const
  for (const finding of findingsThatAre(state, 'merged', 'verifying')) {
    settle(journal, finding, finding.tier === 'NIT' ? { kind: 'none' } : unfinished)
  }
}

function outOfTimeReason({ request, usage }: ReviewState): string {
  const cause = `The time limit of ${count(request?.maxTime ?? 0, 'second')}`
  if (usage.outputTokens === 0) return `${cause} ran out before the model finished a new answer. Give it longer.`
  const how = request?.cache
    ? 'Resume it in the app, or run the same command again'
    : 'Resume it in the app, or run the command again without --no-cache'
  return `${cause} was too short for the whole review. ${how}: the answers so far are kept.`
}

function reasonFor(ending: Ending, state: ReviewState): string | null {
  if (ending.kind === 'done') return null
  if (isOutOfTime(ending)) return outOfTimeReason(state)
  if (ending.kind === 'failed') return `The review failed. ${ending.failure.message}`
  return isInterrupted(ending) ? 'The review was interrupted.' : 'The review was stopped.'
}
