import type { ReviewEvent } from '../shared/events'
import { foldInPlace } from '../shared/fold'
import { inline } from '../shared/markdown'
import { emptyReview, hasFitModel, type ReviewState, tokensPerSecond } from '../shared/state'
import { count, placeOf } from '../shared/words'
import type { StatusLine } from './status-line'

/** A listener that tells one review's events on the terminal. */
export function reviewProgress(status: StatusLine): (event: ReviewEvent) => void {
  let state: ReviewState | undefined
  return (event) => {
    state ??= emptyReview(event.review)
    const current = state
    const before = current.verdict
    foldInPlace(current, [event])
    const line =
      current.verdict && current.verdict !== before ? `Verdict: ${current.verdict}` : describeEvent(event, current)
    if (line) status.log(inline(line))
    // A blank line parts the progress from the report.
    if (event.type === 'ended' && current.plan) status.log('')
    else if (event.type === 'ended') status.clear()
    else if (event.type === 'model-progress') status.showStep(event.progress)
    else status.show(() => describeStatus(current))
  }
}

export function describeEvent(event: ReviewEvent, state: ReviewState): string | null {
  const titleOf = (id: string | undefined) => state.findings[id ?? '']?.title
  switch (event.type) {
    case 'planned':
      return `Reviewing ${event.plan.title}`
    case 'model-ready':
      return [`Model: ${event.model.name} (${event.model.backend}).`, ...event.model.caveats].join(' ')
    case 'model-checked':
      return event.fitness.kind === 'fit' ? null : event.fitness.reason
    case 'pause':
      return event.paused ? 'Paused in the Crosscheck app. Continue it there.' : 'Continuing.'
    case 'history-note':
      return event.note
    case 'tested':
      return `  tests: ${event.run.outcome}`
    case 'stage':
      if (event.status === 'failed')
        return `  ${event.stage} did not finish: the model left calls unanswered or unusable`
      return event.status === 'running' ? `Pass ${event.pass}: ${event.stage}` : null
    case 'found':
      return `  ${event.report.agent} found ${event.report.tier} at ${placeOf(event.report)}: ${event.report.title}`
    case 'reviewed':
      return `  ${event.agent} ${event.failed ? 'failed' : 'finished'}`
    case 'verified':
      // Only what the skeptics decided is news.
      return ['none', 'rule'].includes(event.verification.kind) || !hasFitModel(state)
        ? null
        : `  ${event.verification.kind}: ${titleOf(event.finding)}`
    case 'proved':
      return event.proof.after
        ? null
        : `  ${event.proof.outcome === 'passed' ? 'not reproduced' : event.proof.outcome}: ${titleOf(event.finding)}`
    case 'edit-accepted':
      return `  edit accepted: ${titleOf(event.edit.findings.at(-1))}`
    case 'edit-rejected':
      return `  edit rejected (${event.gate}): ${titleOf(event.finding)}`
    case 'edit-reverted':
      return `  edit taken back: ${event.reason}`
    default:
      return null
  }
}

function describeStatus(state: ReviewState): string {
  const active = Object.values(state.calls).filter(({ status }) => status !== 'done' && status !== 'failed')
  const reading = active.find(({ status, promptRead }) => status === 'reading' && promptRead > 0)
  const speed = tokensPerSecond(state)
  return [
    active.length > 0 ? `  ${count(active.length, 'call')} to go` : '  working',
    reading && `reading ${Math.floor(reading.promptRead * 100)}%`,
    speed > 0 && `${speed.toFixed(0)} tokens/s`,
  ]
    .filter(Boolean)
    .join(' · ')
}
