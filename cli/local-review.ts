import type { StartedReview } from '../engine/door/client'
import { ReviewService } from '../engine/service'
import { Dismissals } from '../engine/triage/dismissals'
import { Triage } from '../engine/triage/triage'
import type { ModelLibrary } from '../models/library/library'
import type { ReviewRequest } from '../shared/request'

export function reviewHere(request: ReviewRequest, library: ModelLibrary): StartedReview {
  const service = new ReviewService(library)
  let review = ''
  return {
    finish(onEvent, signal) {
      const unsubscribe = service.subscribe(onEvent)
      const { id, done } = service.start(request)
      review = id
      if (signal.aborted) service.stop(id)
      signal.addEventListener('abort', () => service.stop(id))
      return done.finally(unsubscribe)
    },
    write() {
      const journal = service.journalOf(review)
      return new Triage(journal, new Dismissals(), service.analysers).write(journal.state.edits)
    },
    close: () => service.dispose(),
  }
}
