import { z } from 'zod'
import type { ReviewEvent } from '../events'
import type { ListedReview } from '../history'
import type { ReviewState } from '../state'
import { method, OneReview } from './method'

export const LONGEST_NAME = 200

export const HistoryQuery = z.object({
  /** Words that must all occur in a review's title, task, code or findings. */
  search: z.string().default(''),
  limit: z.int().positive().default(100),
  /** The limit holds for each project, so that a busy one crowds out no other. */
  byProject: z.boolean().default(false),
})
export type HistoryQuery = z.infer<typeof HistoryQuery>

export interface Listing {
  /** Newest first. */
  readonly reviews: readonly ListedReview[]
  readonly hasMore: boolean
  /** Why the history cannot be read, or that it was damaged. */
  readonly notice: string | null
}

export const HISTORY_METHODS = {
  reviews: method<Listing>().takes(HistoryQuery.prefault({})),
  review: method<ReviewState>().takes(OneReview),
  /** Replays the bundled sample as a new review, and gives its id. */
  startSample: method<string>().takes(z.void()),
  stopReview: method<void>().takes(OneReview),
  pauseReview: method<void>().takes(OneReview.extend({ paused: z.boolean() })),
  resumeReview: method<void>().takes(OneReview),
  renameReview: method<void>().takes(OneReview.extend({ name: z.string().max(LONGEST_NAME) })),
  deleteReview: method<void>().takes(OneReview),
}

export interface HistoryPushes {
  events: readonly ReviewEvent[]
}
