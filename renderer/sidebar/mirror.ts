import { omit, pickBy } from 'es-toolkit'
import { batched } from '../../shared/batch'
import type { ReviewEvent } from '../../shared/events'
import { fold } from '../../shared/fold'
import type { ReviewState } from '../../shared/state'
import { host } from '../app/host'
import { foldReviews, type Reviews, useApp } from '../app/store'
import { PAGE } from './groups'
import { useHistory } from './store'
import { useWatched } from './watching'

/** A command that runs a review by itself sends no events, so its progress is fetched. */
const POLL_MS = 1500
const KEPT_IN_MEMORY = 8
/** Folding more would be one long task. */
const MOST_EVENTS_AT_ONCE = 300
const SHOWN = 'shown-review'

/** Events that arrive while their review is being fetched. The fold skips those that it has already. */
const loads = new Map<string, { readonly early: ReviewEvent[]; readonly done: Promise<ReviewState | undefined> }>()
const deleted = new Set<string>()

/** Undefined if it cannot be read, which the user is told if it is on show. */
export function loadReview(id: string): Promise<ReviewState | undefined> {
  const early: ReviewEvent[] = []
  const fetch = async () => {
    const result = await host.review({ review: id })
    loads.delete(id)
    if (deleted.has(id)) return undefined
    if (!result.ok) {
      if (useApp.getState().shown === id) useApp.setState({ shown: null, problem: result.failure.message })
      return undefined
    }
    const review = fold(result.value, early)
    useApp.setState(({ reviews, shown }) => ({ reviews: { ...withoutOld(reviews, shown), [id]: review } }))
    return review
  }
  const load = loads.get(id) ?? { early, done: fetch() }
  loads.set(id, load)
  return load.done
}

function withoutOld(reviews: Reviews, shown: string | null): Reviews {
  const idle = Object.values(reviews).filter(({ id, ending }) => ending && id !== shown)
  const old = idle.slice(0, -KEPT_IN_MEMORY).map(({ id }) => id)
  return omit(reviews, old)
}

export function forgetReview(id: string): void {
  deleted.add(id)
  useApp.setState(({ reviews }) => ({ reviews: pickBy(reviews, (_, key) => key !== id) as Reviews }))
}

let lastAsked = 0
let poll: ReturnType<typeof setTimeout> | undefined

export async function refreshHistory(): Promise<void> {
  const asked = ++lastAsked
  const { search, lengths } = useHistory.getState()
  // One more than is shown tells whether a group has older reviews.
  const limit = Math.max(PAGE, ...Object.values(lengths)) + 1
  const result = await host.reviews({ search, limit, byProject: true })
  if (asked !== lastAsked) return
  const listing = result.ok ? result.value : { reviews: [], hasMore: false, notice: result.failure.message }
  useHistory.setState({ listing: { ...listing, search } })

  const { reviews: held } = useApp.getState()
  for (const { id, sequence, ending, isElsewhere } of listing.reviews) {
    const state = held[id]
    const isStale = state && (state.sequence < sequence || (state.sequence === sequence && ending && !state.ending))
    if (state ? isStale : !ending && !isElsewhere) void loadReview(id)
  }
  clearTimeout(poll)
  if (listing.reviews.some(({ isElsewhere }) => isElsewhere)) poll = setTimeout(refreshHistory, POLL_MS)
}

function takeEvents(all: readonly ReviewEvent[]): void {
  const events = all.filter(({ review }) => !deleted.has(review))
  for (const event of events) loads.get(event.review)?.early.push(event)
  const begun = new Set(events.flatMap(({ type, review }) => (type === 'started' ? review : [])))
  const held = useApp.getState().reviews
  const known = events.filter(({ review }) => review in held || begun.has(review))
  if (known.length > 0) useApp.setState({ reviews: foldReviews(held, known) })
  if (events.some(({ type }) => ['ended', 'resumed', 'rated', 'renamed'].includes(type))) void refreshHistory()
}

/** Keeps the window's reviews in step with the host's, and brings a reloaded window back to the one that it showed. */
export async function mirrorReviews(): Promise<void> {
  // Messages that piled up behind one render are drawn in the next, not in one render each.
  const take = batched(0, takeEvents, MOST_EVENTS_AT_ONCE)
  host.on('events', (events) => events.forEach(take))
  window.addEventListener('focus', refreshHistory)
  host.on('watched', (repositories) => useWatched.setState({ repositories }))
  void host.watched().then((result) => result.ok && useWatched.setState({ repositories: result.value }))
  const before = sessionStorage.getItem(SHOWN)
  useApp.subscribe(({ shown, reviews }, previous) => {
    if (shown === previous.shown) return
    sessionStorage.setItem(SHOWN, shown ?? '')
    if (shown !== null && !reviews[shown]) void loadReview(shown)
  })
  if (before) useApp.setState({ shown: before })
  await refreshHistory()
}
