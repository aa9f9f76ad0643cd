import { z } from 'zod'
import { handToApp, inApp, modelForApp, requestForApp, type StartedReview } from '../engine/service/app-socket/client'
import { ReviewService } from '../engine/service/service'
import type { ModelLibrary } from '../models/library/library'
import type { Asking } from '../shared/api/triage'
import { Exchange } from '../shared/finding'
import type { ReviewRequest } from '../shared/request'
import { NO_MODEL } from '../shared/settings'

/** Where the command's work is done: in the app if that is open, with the model that it has loaded, or else here. */
export class Host {
  /** Also reads the history, which the app shares. */
  readonly service: ReviewService

  constructor(private readonly library: ModelLibrary) {
    this.service = new ReviewService(library)
  }

  async review(request: ReviewRequest, signal: AbortSignal): Promise<StartedReview & { isInApp: boolean }> {
    const forApp = requestForApp(request, this.library)
    const handed = forApp && (await handToApp(forApp, signal))
    return { ...(handed ?? this.#reviewHere(request)), isInApp: Boolean(handed) }
  }

  async ask(asking: Asking, signal: AbortSignal): Promise<Exchange> {
    const { library, service } = this
    const own = (await service.open(asking.review)).request?.model
    const named = asking.model ?? (library.hasOwnEndpoint || own === NO_MODEL ? library.inUse : own) ?? undefined
    const model = modelForApp(named, library)
    const answered = model && (await inApp('ask', { ...asking, model }, Exchange, signal))
    if (answered) return answered
    const stop = () => service.stop(asking.review)
    signal.addEventListener('abort', stop)
    return service.ask({ ...asking, model: named }).finally(() => signal.removeEventListener('abort', stop))
  }

  async dismiss(review: string, finding: string, reason: string, signal: AbortSignal, team = false): Promise<void> {
    if (await inApp('dismiss', { review, finding, reason, team }, z.boolean(), signal)) return
    await this.service.triage(review, (it) => it.dismiss(finding, reason, team))
  }

  #reviewHere(request: ReviewRequest): StartedReview {
    const { service } = this
    let review = ''
    return {
      finish(onEvent, signal) {
        const { id, done } = service.start(request)
        review = id
        for (const event of service.events(id)) onEvent(event)
        const unsubscribe = service.subscribe((event) => event.review === id && onEvent(event))
        if (signal.aborted) service.stop(id)
        signal.addEventListener('abort', () => service.stop(id))
        return done.finally(unsubscribe)
      },
      write: () => service.triage(review, (triage) => triage.apply()),
      close: async () => {},
    }
  }
}
