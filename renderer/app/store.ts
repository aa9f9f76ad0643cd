import { create } from 'zustand'
import type { ModelChoice } from '../../shared/api'
import type { ReviewEvent } from '../../shared/events'
import { fold } from '../../shared/fold'
import { emptyReview, type ReviewState } from '../../shared/state'
import { BLANK_DRAFT, type Draft } from '../compose/draft'

export type Reviews = Readonly<Record<string, ReviewState>>

interface AppState {
  /** A mirror of the host's reviews, oldest first. */
  readonly reviews: Reviews
  /** The review on show; null for the editor. */
  readonly shown: string | null
  readonly draft: Draft
  readonly model: ModelChoice | null
  /** What went wrong with the user's last action. */
  readonly problem: string | null
}

export const useApp = create<AppState>(() => ({
  reviews: {},
  shown: null,
  draft: BLANK_DRAFT,
  model: null,
  problem: null,
}))

export function foldReviews(reviews: Reviews, events: readonly ReviewEvent[]): Reviews {
  const next = { ...reviews }
  for (const id of new Set(events.map(({ review }) => review))) next[id] = fold(next[id] ?? emptyReview(id), events)
  return next
}
