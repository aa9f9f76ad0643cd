import type { EventBody, ReviewEvent } from '../shared/events'
import { fold } from '../shared/fold'
import { emptyReview, type ReviewState } from '../shared/state'

/** Stamps one review's events and folds them. The stages read the same state as the window does. */
export class Journal {
  #state: ReviewState
  /** Folded when the state is next read: one fold of many events costs little more than that of one. */
  #unfolded: ReviewEvent[] = []

  constructor(
    start: string | ReviewState,
    private readonly publish: (event: ReviewEvent) => void,
    private readonly now: () => number = Date.now,
  ) {
    this.#state = typeof start === 'string' ? emptyReview(start) : start
  }

  get state(): ReviewState {
    if (this.#unfolded.length > 0) this.#state = fold(this.#state, this.#unfolded.splice(0))
    return this.#state
  }

  emit(body: EventBody): void {
    const { sequence } = this.#unfolded.at(-1) ?? this.#state
    const event = { ...body, review: this.#state.id, sequence: sequence + 1, at: this.now() }
    this.#unfolded.push(event)
    this.publish(event)
  }

  /** Takes in events that were stamped elsewhere, and does not publish them. */
  catchUp(events: readonly ReviewEvent[]): void {
    this.#state = fold(this.state, events)
  }
}
