import { isEqual } from 'es-toolkit'
import type { ModelInfo } from '../../shared/model'
import type { ReviewState } from '../../shared/state'
import type { History } from './history'

const LATEST_REVIEWS = 30

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value))

/** The model of the latest review by this title, if that had the same request and input, and all its calls succeeded. */
export function modelOfRepeat(history: History, { request, plan }: ReviewState): ModelInfo | undefined {
  if (!request?.cache || !plan) return undefined
  const last = history
    .list('', LATEST_REVIEWS)
    .find(({ subject, ending }) => subject === plan.title && ending?.kind === 'done')
  let model: ModelInfo | undefined
  for (const event of last ? history.events(last.id) : []) {
    if (event.type === 'started' && !isEqual(event.request, asStored(request))) return undefined
    if (event.type === 'planned' && !isEqual(event.plan, asStored(plan))) return undefined
    // Such a call is made again, so the model is needed.
    if (event.type === 'call-ended' && event.failure !== null) return undefined
    if (event.type === 'model-ready') model = event.model
  }
  return model
}
