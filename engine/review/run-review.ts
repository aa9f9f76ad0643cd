import type { Lease, Model, OpenOptions } from '../../models/model'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { Ending } from '../../shared/events'
import { INTERRUPTED } from '../../shared/history'
import type { Fitness } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import { hasFitModel, type ReviewState } from '../../shared/state'
import { count, placeOf } from '../../shared/words'
import type { Analysers } from '../analysers/analysis'
import { type CheckOptions, fitnessOf } from '../fitness/check'
import type { CallStore } from '../history/calls'
import { planReview } from '../intake/plan'
import type { Journal } from '../journal'
import { Project } from '../project/project'
import { TestBench } from '../proof/test-bench'
import type { Dismissals } from '../triage/dismissals'
import { recordTests } from './accept'
import { analysing } from './analyse'
import { Asker } from './asker'
import { rate, ratingOf } from './confidence'
import { keepWhatWasFound } from './cut-short'
import { runPasses } from './passes'
import type { Pause } from './pause'
import { divide, roomFor, TYPICAL_MODEL } from './pieces'
import type { Run } from './run'
import { OUT_OF_TIME, TimeLimit } from './time-limit'
import { aggregate } from './verdict'

export interface Surroundings {
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly pause?: Pause
  readonly analysers: Analysers
  /** Absent where the user's own dismissals have no say, as in a measurement. */
  readonly dismissals?: Dismissals
  /** Absent where nothing is remembered. */
  readonly calls?: CallStore
  /** Null for a review by the analysers alone. */
  readonly openModel: (options: OpenOptions) => Promise<Lease | null>
  /** How to get a good model, for a review that has none. */
  readonly adviceInsteadOf: (id: string | null) => string
}

/** The reason of an abort that the user did not ask for. */
export const QUITTING = new DOMException('Crosscheck is closing.', 'AbortError')

/** Never rejects: however the review ends, that is its last event. A journal that has a plan is resumed from it. */
export async function runReview(request: ReviewRequest, surroundings: Surroundings): Promise<ReviewState> {
  const { journal, analysers, pause, calls: store } = surroundings
  const limit = request.maxTime === undefined ? undefined : new TimeLimit(request.maxTime, surroundings.signal, pause)
  const { signal } = limit ?? surroundings
  const opening: OpenOptions = { signal, onProgress: (progress) => journal.emit({ type: 'model-progress', progress }) }
  let ending: Ending = { kind: 'done' }
  let lease: Lease | null = null
  let testBench: TestBench | null = null
  try {
    signal.throwIfAborted()
    const storedPlan = journal.state.plan
    const plan = storedPlan ?? (await planReview(request, signal))
    if (!storedPlan) journal.emit({ type: 'planned', plan })
    if (request.test) testBench = await TestBench.open(request.test, plan.files, signal)

    lease = await surroundings.openModel(opening)
    if (storedPlan) journal.emit({ type: 'replaying' })
    const model = lease?.model
    const asker = model ? new Asker(model, request, journal, signal, { store, pause, limit }) : null
    if (model) journal.emit({ type: 'model-ready', model: model.info })
    const run: Run = {
      request,
      plan,
      journal,
      signal,
      pause,
      limit,
      asker,
      testBench,
      dismissals: surroundings.dismissals,
      analyse: analysing(analysers, signal),
      room: roomFor(plan, request, model ?? TYPICAL_MODEL),
      project: plan.project.root ? new Project(plan.project.root, plan.files) : null,
    }
    await divideInput(run)
    const id = lease?.id ?? null
    const fitness = await checkModel(model, request, {
      ...opening,
      pause,
      id,
      advice: surroundings.adviceInsteadOf(id),
    })
    journal.emit({ type: 'model-checked', fitness })
    if (!hasFitModel(journal.state)) journal.emit({ type: 'incomplete', reason: fitness.reason })

    await recordTests(run)
    // Only now: nothing before this is kept half done, so a limit that counted it might never let a review begin.
    limit?.start()
    const views = await runPasses(run)
    journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
    const opinion = await rate(run, views)
    journal.emit({ type: 'rated', rating: ratingOf(journal.state, opinion) })
  } catch (error) {
    if (!signal.aborted) ending = { kind: 'failed', failure: toFailure(error) }
    else if (signal.reason === OUT_OF_TIME) ending = { kind: 'stopped', outOfTime: true }
    else ending = signal.reason === QUITTING ? INTERRUPTED : { kind: 'stopped' }
    keepWhatWasFound(journal, ending)
  }
  limit?.dispose()
  lease?.release()
  await Promise.allSettled([testBench?.dispose()])
  journal.emit({ type: 'ended', ending })
  return journal.state
}

async function checkModel(
  model: Model | undefined,
  { trustModel }: ReviewRequest,
  options: CheckOptions,
): Promise<Fitness> {
  if (!model)
    return { kind: 'absent', reason: `No model took part, so only the analysers' rules ran. ${options.advice}` }
  return trustModel
    ? { kind: 'trusted', reason: 'The model was trusted without its check.' }
    : fitnessOf(model, options)
}

/** Stage 0. Whatever will not be read makes the review incomplete; if that is all of it, the input is refused. */
async function divideInput({ plan, journal, room, asker }: Run): Promise<void> {
  const { pieces, leftOut } = await divide(plan, room.code, asker?.model ?? TYPICAL_MODEL)
  if (asker && pieces.length === 0) {
    throw new CrosscheckError(
      'too-long',
      `No line of this input fits: ${asker.model.info.name} has room for ${count(room.code, 'token')} of code beside ` +
        'the task and its answer. Break up the long lines, shorten the task, or use a model with a longer context.',
    )
  }
  journal.emit({ type: 'divided', pieces, leftOut })
  const reasons = [
    ...plan.skipped.filter(({ unread }) => unread).map(({ path, reason }) => `${path} was not read: ${reason}`),
    ...leftOut.map(
      ({ path, ranges }) => `${placeOf({ file: path, lines: ranges[0] ?? null })} is too long a line to read.`,
    ),
    ...(room.rulesShare < 1 ? ["The project's rules were cut short to fit the model's context."] : []),
  ]
  for (const reason of reasons) journal.emit({ type: 'incomplete', reason })
}
