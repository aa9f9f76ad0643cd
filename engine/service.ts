import { randomUUID } from 'node:crypto'
import type { Lease, ModelSource, OpenOptions } from '../models/model'
import { CrosscheckError } from '../shared/errors'
import type { ReviewEvent } from '../shared/events'
import type { ReviewRequest } from '../shared/request'
import { NO_MODEL } from '../shared/settings'
import type { ReviewState } from '../shared/state'
import { createAnalysers } from './analysers/analysers'
import { Journal } from './journal'
import { runReview } from './review/run-review'
import { Dismissals } from './triage/dismissals'

interface RunningReview {
  readonly journal: Journal
  readonly controller: AbortController
}

/** What a host calls. Reviews run one at a time, in the order they were asked for. */
export class ReviewService {
  readonly #reviews = new Map<string, RunningReview>()
  readonly #listeners = new Set<(event: ReviewEvent) => void>()
  readonly #analysers = createAnalysers()
  #queue: Promise<unknown> = Promise.resolve()

  constructor(private readonly models: ModelSource) {}

  /** `done` never rejects: a refusal or a failure is the state's `ending`. */
  start(request: ReviewRequest): { id: string; done: Promise<ReviewState> } {
    const id = randomUUID()
    const controller = new AbortController()
    const journal = new Journal(id, (event) => {
      for (const listener of this.#listeners) listener(event)
    })
    this.#reviews.set(id, { journal, controller })
    journal.emit({ type: 'started', request })
    const done = this.#queue.then(() =>
      runReview(request, {
        journal,
        signal: controller.signal,
        analysers: this.#analysers,
        dismissals: new Dismissals(),
        adviceInsteadOf: (id) => this.models.adviceInsteadOf(id),
        openModel: (options) => this.#openModel(request, options),
      }),
    )
    this.#queue = done
    return { id, done }
  }

  has(id: string): boolean {
    return this.#reviews.has(id)
  }

  /** For what the user does with a review: its events are kept and published like the review's own. */
  journalOf(id: string): Journal {
    const review = this.#reviews.get(id)
    if (!review) throw new CrosscheckError('usage', 'That review is no longer there. Run it again.')
    return review.journal
  }

  stop(id: string): void {
    this.#reviews.get(id)?.controller.abort()
  }

  /** Every review of this run of the app, oldest first. A reloaded window starts from these. */
  reviews(): ReviewState[] {
    return [...this.#reviews.values()].map(({ journal }) => journal.state)
  }

  subscribe(listener: (event: ReviewEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  async dispose(): Promise<void> {
    for (const id of this.#reviews.keys()) this.stop(id)
    await this.#queue
    await Promise.all([this.#analysers.dispose(), this.models.dispose()])
  }

  async #openModel({ model }: ReviewRequest, options: OpenOptions): Promise<Lease | null> {
    const choice = model ?? this.models.inUse
    return choice === null || choice === NO_MODEL ? null : this.models.acquire(choice, options)
  }
}
