import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { noop } from 'es-toolkit'
import { foldInPlace } from '../../shared/fold'
import type { ReviewRequest } from '../../shared/request'
import { emptyReview, type ReviewState } from '../../shared/state'
import type { Host } from '../host'
import { describeEvent } from '../progress'

interface Job {
  readonly state: ReviewState
  readonly done: Promise<unknown>
  readonly controller: AbortController
  readonly listeners: Set<(line: string) => void>
}

export interface Waiting {
  readonly seconds: number
  /** The agent has cancelled its call, which stops the review. */
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

/** The reviews that this server has begun. One may outlast the call that began it, since clients limit a call's time. */
export class Jobs {
  readonly #running = new Map<string, Job>()
  readonly #own = new Set<string>()

  constructor(private readonly host: Host) {}

  has(id: string): boolean {
    return this.#own.has(id)
  }

  /** Gives its id, once it has one. */
  async start(request: ReviewRequest, signal: AbortSignal): Promise<string> {
    const review = await this.host.review(request, signal)
    const [controller, listeners] = [new AbortController(), new Set<(line: string) => void>()]
    return new Promise((resolve, reject) => {
      let state: ReviewState | undefined
      // Not at once: the first event needs `done`.
      const done = Promise.resolve()
        .then(() =>
          review.finish((event) => {
            if (!state) {
              state = emptyReview(event.review)
              this.#running.set(state.id, { state, done, controller, listeners })
              this.#own.add(state.id)
              resolve(state.id)
            }
            foldInPlace(state, [event])
            const line = describeEvent(event, state)
            if (line) for (const listener of listeners) listener(line.trim())
          }, controller.signal),
        )
        .catch(reject)
        .finally(() => review.close().then(() => this.#running.delete(state?.id ?? '')))
    })
  }

  /** The review as it is when it ends, or when the time is over. */
  async wait(id: string, { seconds, signal, onProgress }: Waiting): Promise<ReviewState> {
    const job = this.#running.get(id)
    if (!job) return this.host.service.open(id)
    job.listeners.add(onProgress)
    const cancelled = signal.aborted || once(signal, 'abort').catch(noop)
    await Promise.race([job.done, cancelled, delay(seconds * 1000, undefined, { ref: false })])
    job.listeners.delete(onProgress)
    if (signal.aborted) await this.stop(id)
    return job.state
  }

  async stop(id: string): Promise<void> {
    const job = this.#running.get(id)
    job?.controller.abort()
    await job?.done
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.stop(id)))
  }
}
