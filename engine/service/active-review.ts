import { attempt } from 'es-toolkit'
import type { EndpointOptions } from '../../models/endpoint/endpoint-model'
import type { Lease, ModelSource, OpenOptions } from '../../models/model'
import { claimDamageNotices } from '../../platform/stored-json'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewRequest } from '../../shared/request'
import { NO_MODEL } from '../../shared/settings'
import type { ReviewState } from '../../shared/state'
import { findEarlier } from '../history/earlier'
import type { History } from '../history/history'
import type { Recording } from '../history/recording'
import { modelOfRepeat } from '../history/repeats'
import { Stopwatch } from '../history/timing'
import { Pause } from '../inference/pause'
import { QUITTING, runReview, type Surroundings } from '../pipeline/run-review'
import { replaySample } from './sample/replay'

/** Marks a review that nobody asked for. It is interrupted by any other work, and can then be resumed. */
export interface Background {
  /** Asked just before the model is opened, as the settings may have changed while the input was read. */
  readonly mayGoOn: () => boolean
}

/** What the service lends to every review. */
interface Means extends Pick<Surroundings, 'analysers' | 'dismissals'> {
  readonly models: ModelSource
  readonly history: History | null
  readonly open: (id: string) => Promise<ReviewState>
}

/** Null for a review by the analysers alone. */
export function modelChosenFor({ model }: ReviewRequest, models: ModelSource): string | null {
  const choice = model ?? models.inUse
  return choice === NO_MODEL ? null : choice
}

/** One review, from when it is queued until it ends. */
export class ActiveReview {
  readonly controller = new AbortController()
  readonly stopwatch = new Stopwatch()
  readonly #pause = new Pause()
  /** The library's id of the model that it got. */
  model: string | undefined

  constructor(
    private readonly means: Means,
    private readonly request: ReviewRequest,
    private readonly recording: Recording,
    private readonly isResumed: boolean,
    readonly background?: Background,
  ) {
    this.controller.signal.addEventListener('abort', () => this.#pause.set(false))
  }

  setPaused(paused: boolean): void {
    const { journal } = this.recording
    if (this.controller.signal.aborted || this.#pause.isOn === paused || journal.state.ending) return
    if (journal.state.isQueued)
      throw new CrosscheckError('usage', 'That review is queued. Pause the one that is running.')
    this.#pause.set(paused)
    journal.emit({ type: 'pause', paused })
  }

  async run(waitForTurn: () => Promise<void>): Promise<void> {
    const { request, recording, controller, stopwatch } = this
    const { models, history, open, analysers, dismissals } = this.means
    const { journal } = recording
    const { id } = journal.state
    const stopTelling = claimDamageNotices((notice) => {
      journal.emit({ type: 'history-note', note: `${journal.state.historyNote ?? ''} ${notice}`.trim() })
    })
    const surroundings: Surroundings = {
      analysers,
      dismissals,
      journal,
      signal: controller.signal,
      pause: this.#pause,
      waitForTurn,
      calls: history?.callsOf(id, request.cache),
      // A history that cannot be read, or a review that was deleted, costs only the comparison.
      findEarlier: async (plan) => history && findEarlier(history, open, request, plan).catch(() => null),
      adviceInsteadOf: (id) => models.adviceInsteadOf(id),
      openModel: (options) => this.#openModel(options),
    }
    await (request.sampleBy ? replaySample(journal, controller.signal) : runReview(request, surroundings))
    stopTelling()
    recording.saveEvents()

    const { model } = this
    // Calls that were cut off took time and count no tokens.
    const isFair =
      journal.state.ending?.kind === 'done' && journal.state.unanswered === 0 && stopwatch.timing.outputTokens > 0
    if (model && isFair) attempt(() => history?.addTiming(id, model, stopwatch.timing))
  }

  async #openModel(options: OpenOptions): Promise<Lease | null> {
    const { models, history } = this.means
    if (this.background?.mayGoOn() === false) this.controller.abort(QUITTING)
    options.signal.throwIfAborted()
    const choice = modelChosenFor(this.request, models)
    if (choice === null) return null
    if (this.isResumed && !this.background) await models.forgiveCrash?.(choice)
    const { state } = this.recording.journal
    const [, repeats] = attempt(() => history && modelOfRepeat(history, state))
    const opening: EndpointOptions = { ...options, review: state.id, repeats: repeats ?? undefined }
    const lease = await models.acquire(choice, opening)
    this.model = lease.id ?? choice
    return lease
  }
}
