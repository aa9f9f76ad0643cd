import type { ReviewEvent } from '../shared/events'
import { fold } from '../shared/fold'
import type { ModelProgress } from '../shared/model'
import { emptyReview, hasFitModel, type ReviewState, tokensPerSecond } from '../shared/state'
import { count, placeOf } from '../shared/words'
import { printable } from './terminal'

const REDRAW_MS = 100
/** How often a log, which cannot be redrawn, gets a status line. */
const LOG_MS = 10_000
/** For a terminal that reports no size. */
const USUAL_COLUMNS = 80

/** Lasting lines, with one line of status beneath them. */
export class StatusLine {
  #shownAt = Date.now()
  #step = ''

  constructor(private readonly stream: NodeJS.WriteStream) {}

  log(line: string): void {
    this.clear()
    this.stream.write(`${oneLine(line)}\n`)
  }

  show(status: () => string): void {
    const { stream } = this
    if (Date.now() - this.#shownAt < (stream.isTTY ? REDRAW_MS : LOG_MS)) return
    this.#shownAt = Date.now()
    this.clear()
    stream.write(
      stream.isTTY ? oneLine(status()).slice(0, (stream.columns || USUAL_COLUMNS) - 1) : `${oneLine(status())}\n`,
    )
  }

  /** A log gets each new step at once, since the next may be a long wait. */
  showStep(progress: ModelProgress): void {
    if (progress.message !== this.#step) this.#shownAt = 0
    this.#step = progress.message
    this.show(() => describeProgress(progress))
  }

  clear(): void {
    if (!this.stream.isTTY) return
    this.stream.cursorTo(0)
    this.stream.clearLine(1)
  }
}

const oneLine = (text: string) => printable(text).replace(/[\n\t]/g, ' ')

const describeProgress = ({ message, fraction }: ModelProgress): string =>
  fraction === null ? message : `${message} ${Math.floor(fraction * 100)}%`

/** A listener that tells one review's events on the terminal. */
export function reviewProgress(status: StatusLine): (event: ReviewEvent) => void {
  let state: ReviewState | undefined
  return (event) => {
    const current = fold(state ?? emptyReview(event.review), [event])
    state = current
    const line = describeEvent(event, current)
    if (line) status.log(line)
    // A blank line parts the progress from the report.
    if (event.type === 'ended' && current.plan) status.log('')
    else if (event.type === 'ended') status.clear()
    else if (event.type === 'model-progress') status.showStep(event.progress)
    else status.show(() => describeStatus(current))
  }
}

function describeEvent(event: ReviewEvent, state: ReviewState): string | null {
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
      return event.status === 'running' ? `Pass ${event.pass}: ${event.stage}` : null
    case 'found':
      return `  found ${event.report.tier} at ${placeOf(event.report)}: ${event.report.title}`
    case 'reviewed':
      return `  ${event.agent} ${event.failed ? 'failed' : 'finished'}`
    case 'verified':
      // Only what the skeptics decided is news.
      return ['none', 'rule'].includes(event.verification.kind) || !hasFitModel(state)
        ? null
        : `  ${event.verification.kind}: ${titleOf(event.finding)}`
    case 'edit-accepted':
      return `  fixed: ${titleOf(event.edit.findings.at(-1))}`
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
