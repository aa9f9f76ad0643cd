import { sumBy } from 'es-toolkit'
import { z } from 'zod'
import type { ReviewEvent } from '../../shared/events'
import type { Speed } from '../../shared/history'

export const Timing = z.object({
  promptTokens: z.number(),
  readingMs: z.number(),
  outputTokens: z.number(),
  writingMs: z.number(),
  /** The reviewers' calls in the first pass. */
  readings: z.number(),
})
export type Timing = z.infer<typeof Timing>

/** A longer silence is taken for a closed lid. */
const LONGEST_GAP_MS = 300_000

/** Splits the wall-clock time of a run's calls into reading and writing, however many run at once. */
export class Stopwatch {
  readonly timing: Timing = { promptTokens: 0, readingMs: 0, outputTokens: 0, writingMs: 0, readings: 0 }
  readonly #open = new Set<string>()
  readonly #writing = new Set<string>()
  #last = 0

  see(event: ReviewEvent): void {
    if (!('call' in event) && event.type !== 'pause') return
    // An endpoint's calls finish during a pause, so only the silence after them is left out.
    const gap = event.type === 'pause' && !event.paused ? 0 : event.at - this.#last
    this.#last = event.at
    if (this.#open.size > 0 && gap < LONGEST_GAP_MS) this.timing[this.#writing.size ? 'writingMs' : 'readingMs'] += gap
    if (event.type === 'pause') return

    if (event.type === 'call-queued' && event.purpose === 'review' && event.pass === 1) this.timing.readings += 1
    if (event.type === 'call-queued') this.#open.add(event.call)
    else if (event.type === 'call-ended') {
      this.#open.delete(event.call)
      this.#writing.delete(event.call)
      this.timing.promptTokens += event.usage.promptTokens - event.usage.cachedTokens
      this.timing.outputTokens += event.usage.outputTokens
    } else if (event.tokens > 0) this.#writing.add(event.call)
  }
}

export function speedOf(timings: readonly Timing[]): Speed | null {
  const total = (field: keyof Timing) => sumBy(timings, (timing) => timing[field])
  const speed = {
    outputTokensPerSecond: (1000 * total('outputTokens')) / total('writingMs'),
    promptTokensPerSecond: (1000 * total('promptTokens')) / total('readingMs'),
    outputTokensPerReading: total('outputTokens') / total('readings'),
  }
  return Object.values(speed).every((rate) => rate > 0 && Number.isFinite(rate)) ? speed : null
}
