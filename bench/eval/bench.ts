import type { ModelFlags } from '../../cli/model-options'
import { type Session, withLibrary } from '../../cli/session'
import { ReviewService } from '../../engine/service/service'
import type { Completion, Model, ModelSource } from '../../models/model'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewEvent } from '../../shared/events'
import { NO_USAGE } from '../../shared/model'
import { ReviewRequest, type ReviewRequestInput } from '../../shared/request'
import type { ReviewState } from '../../shared/state'
import { fileNameOf, type Program } from './programs'
import type { Results } from './results'

export type Settings = Required<Pick<ReviewRequest, 'effort' | 'passes' | 'seed' | 'trustModel'>>

/** What every trial of a run works with. */
export interface Bench {
  /** Null for the analysers alone. */
  readonly model: Model | null
  readonly settings: Settings
  readonly results: Results
  readonly signal: AbortSignal
}

/** Everything that an outcome depends on, for its key among the results. */
export const inputsOf = ({ model, settings }: Bench, trial: string, program: Program): unknown => [
  trial,
  model?.info.fingerprint,
  settings,
  program,
]

export const requestFor = (program: Program, text: string): ReviewRequestInput => ({
  input: { kind: 'paste', text, name: fileNameOf(program) },
  task: program.task,
})

const sourceOf = (model: Model | null): ModelSource => ({
  inUse: model?.info.name ?? null,
  adviceInsteadOf: () => 'Name one with --model.',
  async acquire() {
    if (!model) throw new CrosscheckError('model', 'This measurement has no model.')
    return { model, release() {} }
  },
  async dispose() {},
})

/** One review, through the service that the app and the command use. Rejects unless it ran to its end. */
export async function runReview(
  { model, signal }: Pick<Bench, 'model' | 'signal'>,
  request: ReviewRequestInput,
): Promise<{ state: ReviewState; events: ReviewEvent[] }> {
  signal.throwIfAborted()
  let modelError: unknown
  const watched =
    model &&
    withGenerate(model, async (call, options) => {
      try {
        return await model.generate(call, options)
      } catch (error) {
        if (!(error instanceof CrosscheckError && error.code === 'too-long')) modelError ??= error
        throw error
      }
    })
  const service = new ReviewService(sourceOf(watched), { remembers: false })
  const events: ReviewEvent[] = []
  service.subscribe((event) => events.push(event))
  const { id, done } = service.start(ReviewRequest.parse(request))
  const stop = () => service.stop(id)
  signal.addEventListener('abort', stop)
  const state = await done
  signal.removeEventListener('abort', stop)
  await service.dispose()

  signal.throwIfAborted()
  // A server that went away says nothing about the model, and must not be saved as a result.
  if (modelError) throw modelError
  if (state.ending?.kind === 'failed')
    throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
  return { state, events }
}

export const withGenerate = (model: Model, generate: Model['generate']): Model => ({
  info: model.info,
  profile: model.profile,
  countTokens: (text) => model.countTokens(text),
  generate,
  dispose: async () => {},
})

/** An answer that a measurement gives in the model's place. */
export const answering = (answer: unknown): Completion => ({
  thought: '',
  thoughtCut: false,
  answer: JSON.stringify(answer),
  ending: 'complete',
  usage: NO_USAGE,
})

export const withModel = <Result>(flags: ModelFlags, work: (model: Model, session: Session) => Promise<Result>) =>
  withLibrary(flags, async (library, session) => {
    const { model, release } = await library.acquire(flags.model, session)
    return work(model, session).finally(release)
  })
