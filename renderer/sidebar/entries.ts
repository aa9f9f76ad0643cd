import { type ListedReview, summaryOf } from '../../shared/history'
import { emptyReview } from '../../shared/state'
import type { Reviews } from '../app/store'
import { outcomeOf } from '../review/wording'
import type { Mark } from '../ui/tone'

export interface Entry extends ListedReview, Mark {
  /** For a watched commit: how many of its findings still stand. */
  readonly open?: number
}

/** The listed reviews, brought up to date by those that the window holds; newest first. */
export function entriesOf(listed: readonly ListedReview[], held: Reviews, isSearch: boolean): Entry[] {
  const ids = new Set(listed.map(({ id }) => id))
  // A review that has only just begun is not listed yet.
  const newest = listed[0]?.startedAt ?? 0
  const fresh = Object.values(held)
    .filter(({ id, startedAt, ending }) => !isSearch && !ids.has(id) && (!ending || startedAt >= newest))
    .map((state) => ({ ...summaryOf(state), isElsewhere: false }))
  return [...fresh, ...listed].map((review) => entryOf(review, held)).sort((a, b) => b.startedAt - a.startedAt)
}

export function entryOf(listed: ListedReview, held: Reviews): Entry {
  const state = held[listed.id]
  const isCurrent = state && state.sequence >= listed.sequence + (listed.ending && !state.ending ? 1 : 0)
  const review = isCurrent ? { ...listed, ...summaryOf(state) } : listed
  const { id, ending, verdict, isQueued, isElsewhere } = review
  if (ending) return { ...review, ...outcomeOf({ ...emptyReview(id), ending, verdict }) }
  if (isQueued) return { ...review, word: 'Queued', tone: 'neutral' }
  if (review.isPaused) return { ...review, word: 'Paused', tone: 'neutral' }
  if (isElsewhere) return { ...review, word: 'Running in a terminal', tone: 'accent' }
  return { ...review, ...(isCurrent ? outcomeOf(state) : { word: 'Running', tone: 'accent' }) }
}

const TODAY = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const THIS_YEAR = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' })
const OTHER_YEAR = new Intl.DateTimeFormat(undefined, { month: 'short', year: 'numeric' })

export function whenOf(at: number, now: Date): string {
  const date = new Date(at)
  if (date.toDateString() === now.toDateString()) return TODAY.format(date)
  return (date.getFullYear() === now.getFullYear() ? THIS_YEAR : OTHER_YEAR).format(date)
}
