import { attempt, groupBy, uniqBy } from 'es-toolkit'
import { giveWay } from '../../platform/give-way'
import type { HistoryQuery, Listing } from '../../shared/api/history'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { ReviewEvent } from '../../shared/events'
import { type ReviewSummary, summaryOf } from '../../shared/history'
import type { Journal } from '../../shared/journal'
import type { History } from './history'
import { Recording } from './recording'

/** Besides those that are running or could not be saved. */
const KEPT_IN_MEMORY = 8

/** Every review, wherever it is: being run here, lately used, or only in the history. */
export class ReviewStore {
  /** The last used last. */
  readonly #recordings = new Map<string, Recording>()

  constructor(
    private readonly history: History | null,
    private readonly publish: (event: ReviewEvent) => void,
    private readonly isRunningHere: (id: string) => boolean,
    private readonly endInterrupted: (journal: Journal) => Promise<void>,
  ) {}

  add(id: string): Recording {
    const recording = this.#recordings.get(id) ?? new Recording(id, this.history, this.publish)
    this.#recordings.delete(id)
    const idle = [...this.#recordings].filter(([id]) => !this.#isNewestHere(id))
    for (const [id] of idle.slice(0, -KEPT_IN_MEMORY)) this.#recordings.delete(id)
    this.#recordings.set(id, recording)
    return recording
  }

  has(id: string): boolean {
    return this.#isNewestHere(id) || Boolean(attempt(() => this.history?.find(id))[1])
  }

  summaryOf(id: string): ReviewSummary | null {
    return this.#isNewestHere(id) ? summaryOf(this.get(id).journal.state) : (this.history?.find(id) ?? null)
  }

  /** Up to date with what other processes have written. */
  get(id: string): Recording {
    if (!this.#isNewestHere(id)) this.#stored(id)
    const recording = this.add(id)
    while (!this.#isNewestHere(id) && recording.readMore());
    return recording
  }

  /** Like `get`, but lets other work run while a long review is read, and ends one whose process has died. */
  async open(id: string): Promise<Recording> {
    while (!this.#isNewestHere(id) && this.#stored(id) && this.add(id).readMore()) await giveWay()
    // Asked before the last events are read, so that a review which ends in between is not taken for interrupted.
    const isRunning = this.isRunningHere(id) || this.isElsewhere(id)
    const recording = this.get(id)
    if (!recording.journal.state.ending && !isRunning) await recording.endLate(this.endInterrupted)
    return recording
  }

  isElsewhere(id: string): boolean {
    return !this.#isNewestHere(id) && Boolean(this.history?.find(id)?.isElsewhere)
  }

  list({ search, limit, byProject }: HistoryQuery): Listing {
    const [error, stored] = attempt(() => this.history?.list(search, limit + 1, byProject))
    const unsaved = [...this.#recordings.values()]
      .filter(({ isSaved }) => !isSaved)
      .map(({ journal }) => ({ ...summaryOf(journal.state), isElsewhere: false }))
      .filter(({ title }) => title.toLowerCase().includes(search.trim().toLowerCase()))
    const reviews = uniqBy([...unsaved, ...(stored ?? [])], ({ id }) => id).sort((a, b) => b.startedAt - a.startedAt)
    const notice = error ? messageOf(error) : (this.history?.notice ?? null)
    const groups = Object.values(groupBy(reviews, ({ project }) => (byProject && project) || ''))
    const beyond = new Set(groups.flatMap((group) => group.slice(limit)))
    return { reviews: reviews.filter((review) => !beyond.has(review)), hasMore: beyond.size > 0, notice }
  }

  delete(id: string): void {
    const recording = this.#recordings.get(id)
    const isOnlyHere = recording && !recording.isStored && !recording.isSaved
    if (!isOnlyHere) this.history?.delete(id)
    recording?.cancelSave()
    this.#recordings.delete(id)
  }

  close(): void {
    for (const recording of this.#recordings.values()) {
      recording.save()
      recording.cancelSave()
    }
    this.history?.close()
  }

  #isNewestHere(id: string): boolean {
    const recording = this.#recordings.get(id)
    return this.isRunningHere(id) || (recording !== undefined && (!recording.isSaved || recording.isEndingLate))
  }

  #stored(id: string) {
    const stored = this.history?.find(id)
    if (stored) return stored
    throw new CrosscheckError('usage', 'That review is no longer there. Run it again.')
  }
}
