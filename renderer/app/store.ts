import { create } from 'zustand'
import type { Panel } from '../../shared/api/desktop'
import type { ModelChecks } from '../../shared/api/models'
import type { ReviewEvent } from '../../shared/events'
import { fold } from '../../shared/fold'
import type { LibraryState } from '../../shared/library'
import { emptyReview, type ReviewState } from '../../shared/state'
import { BLANK_DRAFT, type Draft } from '../compose/draft'

export type Reviews = Readonly<Record<string, ReviewState>>

interface AppState {
  /** A mirror of those of the host's reviews that are running, on show or lately opened. */
  readonly reviews: Reviews
  /** The review on show; null for the editor. */
  readonly shown: string | null
  /** Covers the editor or the review while it is open. */
  readonly panel: Panel | null
  readonly draft: Draft
  /** Drafts whose place something else took, the latest first. */
  readonly setAside: readonly Draft[]
  /** A mirror of the host's models and settings; null until it first answers. */
  readonly library: LibraryState | null
  readonly checks: ModelChecks
  /** What went wrong with the user's last action. */
  readonly problem: string | null
}

export const useApp = create<AppState>(() => ({
  reviews: {},
  shown: null,
  draft: BLANK_DRAFT,
  setAside: [],
  panel: null,
  library: null,
  checks: { results: {}, running: {} },
  problem: null,
}))

export function foldReviews(reviews: Reviews, events: readonly ReviewEvent[]): Reviews {
  const next = { ...reviews }
  for (const id of new Set(events.map(({ review }) => review))) next[id] = fold(next[id] ?? emptyReview(id), events)
  return next
}
