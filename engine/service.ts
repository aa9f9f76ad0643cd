import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { attempt } from 'es-toolkit'
import type { Lease, ModelSource, OpenOptions } from '../models/model'
import { claimDamageNotices } from '../models/stored-json'
import { HistoryQuery, type Listing } from '../shared/calls/history'
import { CrosscheckError } from '../shared/errors'
import type { ReviewEvent } from '../shared/events'
import { canResume, type Speed } from '../shared/history'
import type { ReviewRequest } from '../shared/request'
import { NO_MODEL } from '../shared/settings'
import type { ReviewState } from '../shared/state'
import { createAnalysers } from './analysers/analysers'
import { History } from './history/history'
import type { Recording } from './history/recording'
import { Shelf } from './history/shelf'
import { Stopwatch } from './history/timing'
import type { Journal } from './journal'
import { Pause } from './review/pause'
import { QUITTING, runReview } from './review/run-review'
import { Dismissals } from './triage/dismissals'

/** `done` never rejects: a refusal or a failure is the state's `ending`. */
export interface Started {
  readonly id: string
  readonly done: Promise<ReviewState>
}

interface Job {
  readonly request: ReviewRequest
  readonly recording: Recording
  readonly controller: AbortController
  readonly pause: Pause
  readonly stopwatch: Stopwatch
  readonly isResumed: boolean
  /** The library's id of the model that it got. */
  model?: string
}

/** What a host calls. Reviews run one at a time, in the order they were asked for. */
export class ReviewService {
  readonly #jobs = new Map<string, { readonly job: Job; readonly done: Promise<ReviewState> }>()
  readonly #listeners = new Set<(event: ReviewEvent) => void>()
  readonly analysers = createAnalysers()
  readonly #history: History | null
  readonly #shelf: Shelf

  /** A measurement turns `remembers` off, and so has no history, no cache and no dismissals. */
  constructor(
    private readonly models: ModelSource,
    { remembers = true } = {},
  ) {
    this.#history = remembers ? new History() : null
    const publish = (event: ReviewEvent) => {
      this.#jobs.get(event.review)?.job.stopwatch.see(event)
      for (const listener of this.#listeners) listener(event)
    }
    this.#shelf = new Shelf(this.#history, publish, (id) => this.#jobs.has(id))
  }

  start(request: ReviewRequest): Started {
    const recording = this.#shelf.add(randomUUID())
    recording.journal.emit({ type: 'started', request })
    return this.#enqueue(request, recording, false)
  }

  /** Only ever at the user's word: it runs the review's test command again, and loads a model that has crashed. */
  resume(id: string): Started {
    const recording = this.#shelf.get(id)
    const { state } = recording.journal
    if (!state.request || !canResume(state)) {
      const cause = state.ending ? 'has nothing left to do. Start a new one' : 'is still running. Wait for it to end'
      throw new CrosscheckError('usage', `That review ${cause}.`)
    }
    if (state.model && !this.#choiceFor(state.request)) {
      throw new CrosscheckError('usage', `No model is in use. Choose ${state.model.name} under Models, then resume.`)
    }
    recording.journal.emit({ type: 'resumed' })
    return this.#enqueue(state.request, recording, true)
  }

  stop(id: string): void {
    this.#refuseIfElsewhere(id)
    this.#jobs.get(id)?.job.controller.abort()
  }

  /** A paused review keeps its model and its place, so those behind it wait. One that has ended is left alone. */
  setPaused(id: string, paused: boolean): void {
    if (this.#shelf.isElsewhere(id)) {
      throw new CrosscheckError('usage', 'A command is running that review. Pause it in its terminal, with Ctrl-Z.')
    }
    const job = this.#jobs.get(id)?.job
    if (!job || job.controller.signal.aborted || job.pause.isOn === paused) return
    const { journal } = job.recording
    if (journal.state.ending) return
    if (journal.state.isQueued)
      throw new CrosscheckError('usage', 'That review is queued. Pause the one that is running.')
    job.pause.set(paused)
    journal.emit({ type: 'pause', paused })
  }

  /** Stops it first, if it is running. */
  async delete(id: string): Promise<void> {
    this.stop(id)
    await this.#jobs.get(id)?.done
    this.#shelf.delete(id)
  }

  has(id: string): boolean {
    return this.#shelf.has(id)
  }

  /** For what the user does with a review: its events are kept and published like the review's own. */
  journalOf(id: string): Journal {
    return this.#shelf.get(id).journal
  }

  stateOf(id: string): ReviewState {
    return this.journalOf(id).state
  }

  /** Like `stateOf`, but reads a long review a little at a time. */
  async open(id: string): Promise<ReviewState> {
    return (await this.#shelf.load(id)).journal.state
  }

  /** Everything so far, for a late joiner. Whoever subscribes in the same turn misses nothing. */
  events(id: string): ReviewEvent[] {
    return this.#shelf.get(id).events()
  }

  list(query: Partial<HistoryQuery> = {}): Listing {
    return this.#shelf.list(HistoryQuery.parse(query))
  }

  /** Of the model in use, over its last few reviews and all their parallel calls together; null until measured. */
  recentSpeed(): Speed | null {
    const model = this.models.inUse
    return model === null ? null : (attempt(() => this.#history?.speedOf(model))[1] ?? null)
  }

  subscribe(listener: (event: ReviewEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** What is still running ends as interrupted, and can be resumed. */
  async dispose(): Promise<void> {
    for (const { job } of this.#jobs.values()) job.controller.abort(QUITTING)
    await Promise.all([...this.#jobs.values()].map(({ done }) => done))
    this.#shelf.close()
    await Promise.all([this.analysers.dispose(), this.models.dispose()])
  }

  #enqueue(request: ReviewRequest, recording: Recording, isResumed: boolean): Started {
    const { journal } = recording
    const { id } = journal.state
    const ahead = [...this.#jobs.values()].map(({ done }) => done)
    if (ahead.length > 0) journal.emit({ type: 'queue', waiting: true })
    recording.saveEvents()
    const note = this.#history?.notice
    if (note && !journal.state.historyNote) journal.emit({ type: 'history-note', note })

    const [controller, pause] = [new AbortController(), new Pause()]
    controller.signal.addEventListener('abort', () => pause.set(false))
    const job = { request, recording, isResumed, controller, pause, stopwatch: new Stopwatch() }
    const done = Promise.race([Promise.all(ahead), once(job.controller.signal, 'abort')]).then(() => this.#run(job))
    this.#jobs.set(id, { job, done })
    return { id, done }
  }

  async #run(job: Job): Promise<ReviewState> {
    const { request, recording, controller, pause, stopwatch } = job
    const { journal } = recording
    const { id, isQueued } = journal.state
    if (isQueued) journal.emit({ type: 'queue', waiting: false })
    const stopTelling = claimDamageNotices((notice) => {
      journal.emit({ type: 'history-note', note: `${journal.state.historyNote ?? ''} ${notice}`.trim() })
    })
    const { ending } = await runReview(request, {
      journal,
      signal: controller.signal,
      pause,
      analysers: this.analysers,
      ...(this.#history && { dismissals: new Dismissals(), calls: this.#history.callsOf(id, request.cache) }),
      adviceInsteadOf: (id) => this.models.adviceInsteadOf(id),
      openModel: (options) => this.#openModel(job, options),
    })
    stopTelling()
    recording.saveEvents()
    this.#jobs.delete(id)

    const { model } = job
    // Calls that were cut off took time and count no tokens.
    const isFair = ending?.kind === 'done' && journal.state.unanswered === 0 && stopwatch.timing.outputTokens > 0
    if (model && isFair) attempt(() => this.#history?.addTiming(id, model, stopwatch.timing))
    return journal.state
  }

  #choiceFor({ model }: ReviewRequest): string | null {
    const choice = model ?? this.models.inUse
    return choice === NO_MODEL ? null : choice
  }

  async #openModel(job: Job, options: OpenOptions): Promise<Lease | null> {
    const choice = this.#choiceFor(job.request)
    if (choice === null) return null
    if (job.isResumed) await this.models.forgiveCrash?.(choice)
    const lease = await this.models.acquire(choice, options)
    job.model = lease.id ?? choice
    return lease
  }

  #refuseIfElsewhere(id: string): void {
    if (!this.#shelf.isElsewhere(id)) return
    throw new CrosscheckError('usage', 'A command is running that review. Stop it in its terminal, with Ctrl-C.')
  }
}
