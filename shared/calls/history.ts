import { z } from 'zod'
import type { ReviewEvent } from '../events'
import type { ReviewState } from '../state'
import { call, OneReview } from './call'

export const HISTORY_CALLS = {
  reviews: call<ReviewState[]>().takes(z.void()),
  stopReview: call<void>().takes(OneReview),
}

export interface HistoryPushes {
  events: readonly ReviewEvent[]
}
