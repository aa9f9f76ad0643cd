import type { EventBody, ReviewEvent } from '../shared/events'
import { fold } from '../shared/fold'
import { emptyReview, type ReviewState } from '../shared/state'

/** Stamps one review's events and folds them. The stages read the same state as the window does. */
export class Journal {
  #state: ReviewState

  constructor(
    id: string,
    private readonly publish: (event: ReviewEvent) => void,
  ) {
    this.#state = emptyReview(id)
  }

  get state(): ReviewState {
    return this.#state
  }

  emit(body: EventBody): void {
    const event = { ...body, review: this.#state.id, sequence: this.#state.sequence + 1, at: Date.now() }
    this.#state = fold(this.#state, [event])
    this.publish(event)
  }
}
