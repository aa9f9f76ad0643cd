import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { attempt, noop } from 'es-toolkit'
import pLimit from 'p-limit'
import type { EndpointOptions } from '../../models/endpoint/endpoint-model'
import { ModelLock } from '../../models/lock/model-lock'
import type { ModelSource } from '../../models/model'
import { HistoryQuery, type Listing } from '../../shared/api/history'
import type { Asking } from '../../shared/api/triage'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewEvent } from '../../shared/events'
import type { Exchange } from '../../shared/finding'
import { canResume, INTERRUPTED, type ReviewSummary, type Speed } from '../../shared/history'
import type { ReviewRequest } from '../../shared/request'
import { ENDPOINT, NO_MODEL } from '../../shared/settings'
import type { ReviewState } from '../../shared/state'
import { createAnalysers } from '../analysers/analysers'
import { History } from '../history/history'
import { projectOf } from '../history/project'
import type { Recording } from '../history/recording'
import { ReviewStore } from '../history/review-store'
import { endReview } from '../pipeline/ending'
import { followUp, proveLater } from '../pipeline/follow-up'
import { QUITTING } from '../pipeline/run-review'
import { ask } from '../stages/conclude/ask'
import { conclude } from '../stages/conclude/confidence'
import type { AskingRun } from '../stages/run'
import { Dismissals } from '../triage/dismissals'
import { findingIn, Triage } from '../triage/triage'
import { ActiveReview, type Background, modelChosenFor } from './active-review'

/** `done` never rejects: a refusal or a failure is the state's `ending`. */
export interface Started {
  readonly id: string
  readonly done: Promise<ReviewState>
}

/** What a host calls. Reviews run one at a time, in the order they were asked for. */
export class ReviewService {
  readonly #active = new Map<string, { readonly active: ActiveReview; readonly done: Promise<ReviewState> }>()
  /** Work on reviews that have ended, which takes its turn with the model like a review. */
  readonly #followUps = new Set<{
    readonly id: string
    readonly controller: AbortController
    readonly done: Promise<unknown>
  }>()
  readonly #listeners = new Set<(event: ReviewEvent) => void>()
  readonly #analysers = createAnalysers()
  /** A double click must not apply twice from the same starting point. */
  readonly #triaging = pLimit(1)
  readonly dismissals = new Dismissals()
  readonly #history: History | null
  readonly #store: ReviewStore

  /** A measurement turns `remembers` off, and so has no history, no cache and no dismissals. */
  constructor(
    private readonly models: ModelSource,
    { remembers = true } = {},
  ) {
    this.#history = remembers ? new History() : null
    const publish = (event: ReviewEvent) => {
      this.#active.get(event.review)?.active.stopwatch.see(event)
      for (const listener of this.#listeners) {
        // A host's fault must not end a review, nor keep it from ending.
        const [error] = attempt(() => listener(event))
        if (error) console.error(error)
      }
    }
    this.#store = new ReviewStore(
      this.#history,
      publish,
      (id) => this.#active.has(id),
      (journal) => endReview(journal, INTERRUPTED, this.#endingTools),
    )
  }

  start(request: ReviewRequest, background?: Background): Started {
    const recording = this.#store.add(randomUUID())
    recording.journal.emit({ type: 'started', request, project: projectOf(request) })
    return this.#enqueue(request, recording, false, background)
  }

  /** It runs the review's test command again. At the user's word, it also loads a model that has crashed. */
  async resume(id: string, background?: Background): Promise<Started> {
    const recording = await this.#store.open(id)
    const { state } = recording.journal
    if (!state.request || !canResume(state)) {
      const cause = state.ending ? 'has nothing left to do. Start a new one' : 'is still running. Wait for it to end'
      throw new CrosscheckError('usage', `That review ${cause}.`)
    }
    if (state.model && !modelChosenFor(state.request, this.models)) {
      throw new CrosscheckError('usage', `No model is in use. Choose ${state.model.name} under Models, then resume.`)
    }
    recording.journal.emit({ type: 'resumed' })
    return this.#enqueue(state.request, recording, true, background)
  }

  stop(id: string): void {
    this.#refuseIfElsewhere(id, 'Stop it in its terminal, with Ctrl-C.')
    this.#active.get(id)?.active.controller.abort()
    for (const one of this.#followUps) if (one.id === id) one.controller.abort()
  }

  isBackground(id: string): boolean {
    return Boolean(this.#active.get(id)?.active.background)
  }

  interruptBackground(): void {
    for (const { active } of this.#active.values()) if (active.background) active.controller.abort(QUITTING)
  }

  /** Whether there is work, here or in another process, to which a background review must give way. */
  hasOtherWork(): boolean {
    const running = [...this.#active.values()].map(({ active }) => active)
    if (this.#followUps.size > 0 || running.some(({ background }) => !background)) return true
    // Until it has its model, the one who waits for the lock may be this process.
    const isModelWanted = running.some(({ model }) => model && model !== ENDPOINT) && new ModelLock('').isWanted
    return isModelWanted || Boolean(this.#history?.isBusyElsewhere)
  }

  get hasModel(): boolean {
    return this.models.inUse !== null
  }

  /** A paused review keeps its model and its place, so those behind it wait. One that has ended is left alone. */
  setPaused(id: string, paused: boolean): void {
    this.#refuseIfElsewhere(id, 'Pause it in its terminal, with Ctrl-Z.')
    this.#active.get(id)?.active.setPaused(paused)
  }

  /** An empty name brings back the title that it had. */
  async rename(id: string, name: string): Promise<void> {
    this.#refuseIfElsewhere(id, 'Rename it once it has ended.')
    const recording = await this.#store.open(id)
    recording.journal.emit({ type: 'renamed', name: name.replace(/[\s\p{Cc}]+/gu, ' ').trim() || null })
    recording.saveEvents()
  }

  /** Stops it first, if it is running. */
  async delete(id: string): Promise<void> {
    this.stop(id)
    await Promise.all([this.#active.get(id)?.done, ...[...this.#followUps].map((one) => one.id === id && one.done)])
    this.#store.delete(id)
  }

  has(id: string): boolean {
    return this.#store.has(id)
  }

  /** Null if it is not there. */
  summaryOf(id: string): ReviewSummary | null {
    return this.#store.summaryOf(id)
  }

  /** What the user does with a review that has ended. Its events are kept and published like the review's own. */
  triage<Value>(id: string, step: (triage: Triage) => Promise<Value>): Promise<Value> {
    return this.#triaging(async () => {
      const { journal } = await this.#store.open(id)
      const reconsider = () => conclude(journal, journal.state.rating?.opinion ?? null)
      return step(new Triage(journal, this.dismissals, this.#analysers, reconsider))
    })
  }

  /** Only ever at the user's word: it runs the review's code, in the sandbox. A stop is no failure. */
  async prove(id: string, finding: string): Promise<void> {
    await this.#followUp(id, (run) => proveLater(run, finding)).catch((error) => {
      if (error?.name !== 'AbortError') throw error
    })
    if (findingIn(this.stateOf(id), finding).standing.kind !== 'confirmed')
      await this.triage(id, (it) => it.rejectNeedlessEdits())
  }

  /** One turn of a conversation about a finding. `stop` ends it. */
  async ask({ review, finding, question, ...choice }: Asking): Promise<Exchange> {
    findingIn(await this.open(review), finding)
    return this.#followUp(review, (run) => ask(run, findingIn(run.journal.state, finding), question), choice)
  }

  /** For a review that this process is running or has opened. The state changes in place as the review goes on. */
  stateOf(id: string): ReviewState {
    return this.#store.get(id).journal.state
  }

  /** Like `stateOf`, for any review: a long one is read a little at a time, and one whose process died is ended. */
  async open(id: string): Promise<ReviewState> {
    return (await this.#store.open(id)).journal.state
  }

  /** Everything so far, for a late joiner. Whoever subscribes in the same turn misses nothing. */
  events(id: string): ReviewEvent[] {
    return this.#store.get(id).events()
  }

  list(query: Partial<HistoryQuery> = {}): Listing {
    return this.#store.list(HistoryQuery.parse(query))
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
    for (const { active } of this.#active.values()) active.controller.abort(QUITTING)
    for (const { controller } of this.#followUps) controller.abort()
    await Promise.all(this.#allWork())
    this.#store.close()
    await Promise.all([this.#analysers.dispose(), this.models.dispose()])
  }

  #enqueue(request: ReviewRequest, recording: Recording, isResumed: boolean, background?: Background): Started {
    if (!background) this.interruptBackground()
    const { journal } = recording
    const { id } = journal.state
    const ahead = this.#allWork()
    if (ahead.length > 0) journal.emit({ type: 'queue', waiting: true })
    recording.saveEvents()
    const note = this.#history?.notice
    if (note && !journal.state.historyNote) journal.emit({ type: 'history-note', note })

    const means = { ...this.#endingTools, models: this.models, history: this.#history, open: this.open.bind(this) }
    const active = new ActiveReview(means, request, recording, isResumed, background)
    const { signal } = active.controller
    const waitForTurn = async () => {
      if (!signal.aborted) await Promise.race([Promise.all(ahead), once(signal, 'abort')])
      if (journal.state.isQueued) journal.emit({ type: 'queue', waiting: false })
    }
    // Not at once: whoever starts a review may need its id before its next event.
    const done = Promise.resolve().then(async () => {
      await active.run(waitForTurn)
      this.#active.delete(id)
      return journal.state
    })
    this.#active.set(id, { active, done })
    return { id, done }
  }

  #allWork(): Promise<unknown>[] {
    return [...this.#active.values(), ...this.#followUps].map(({ done }) => done)
  }

  async #followUp<Value>(
    id: string,
    work: (run: AskingRun) => Promise<Value>,
    { model, trustModel }: Pick<Asking, 'model' | 'trustModel'> = {},
  ): Promise<Value> {
    const recording = await this.#store.open(id)
    const { journal } = recording
    this.interruptBackground()
    const [ahead, controller] = [this.#allWork(), new AbortController()]
    const { signal } = controller
    const working = followUp(
      {
        ...this.#endingTools,
        journal,
        signal,
        waitForTurn: async () => void (await Promise.race([Promise.all(ahead), once(signal, 'abort')])),
        adviceInsteadOf: (id) => this.models.adviceInsteadOf(id),
        openModel: async (options) => {
          // What the analysers found alone can still be asked about.
          const choice = [model, journal.state.request?.model, this.models.inUse].find((one) => one && one !== NO_MODEL)
          const opening: EndpointOptions = { ...options, review: id }
          return choice ? this.models.acquire(choice, opening) : null
        },
      },
      work,
      trustModel,
    ).finally(() => recording.saveEvents())
    const entry = { id, controller, done: working.catch(noop) }
    this.#followUps.add(entry)
    return working.finally(() => this.#followUps.delete(entry))
  }

  get #endingTools() {
    return { analysers: this.#analysers, dismissals: this.#history ? this.dismissals : undefined }
  }

  #refuseIfElsewhere(id: string, remedy: string): void {
    if (this.#store.isElsewhere(id)) throw new CrosscheckError('usage', `A command is running that review. ${remedy}`)
  }
}
