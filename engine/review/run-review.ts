import type { Lease, Model, OpenOptions } from '../../models/model'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { Ending } from '../../shared/events'
import { INTERRUPTED, isInterrupted, isOutOfTime } from '../../shared/history'
import { type Fitness, NO_USAGE } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import { findingsThatAre, hasFitModel, type ReviewState } from '../../shared/state'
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
import { type Opinion, rate, ratingOf } from './confidence'
import { runPasses } from './passes'
import type { Pause } from './pause'
import { divide, roomFor, TYPICAL_MODEL } from './pieces'
import { revertSuspects } from './recheck'
import { reduce } from './reduce'
import type { Run } from './run'
import { OUT_OF_TIME, TimeLimit } from './time-limit'
import { aggregate } from './verdict'
import { settle } from './verify'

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
    conclude(journal, await rate(run, views))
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

/** Ends a review whose process died, as a quit would have. */
export function endInterrupted(journal: Journal): void {
  for (const { id, status } of Object.values(journal.state.calls)) {
    if (status === 'done' || status === 'failed') continue
    journal.emit({ type: 'call-ended', call: id, usage: NO_USAGE, thoughtCut: false, failure: 'It was interrupted.' })
  }
  keepWhatWasFound(journal, INTERRUPTED)
  journal.emit({ type: 'ended', ending: INTERRUPTED })
}

function outOfTimeReason({ request, usage }: ReviewState): string {
  const cause = `The time limit of ${count(request?.maxTime ?? 0, 'second')}`
  if (usage.outputTokens === 0) return `${cause} ran out before the model finished a new answer. Give it longer.`
  const how = request?.cache
    ? 'Resume it in the app, or run the same command again'
    : 'Resume it in the app, or run the command again without --no-cache'
  return `${cause} was too short for the whole review. ${how}: the answers so far are kept.`
}

function reasonFor(ending: Ending, state: ReviewState): string {
  if (isOutOfTime(ending)) return outOfTimeReason(state)
  if (ending.kind === 'failed') return `The review failed. ${ending.failure.message}`
  return isInterrupted(ending) ? 'The review was interrupted.' : 'The review was stopped.'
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

function conclude(journal: Journal, opinion: Opinion | null): void {
  journal.emit({ type: 'rated', rating: ratingOf(journal.state, opinion) })
}

function keepWhatWasFound(journal: Journal, ending: Ending): void {
  if (journal.state.passes.length === 0 && !isOutOfTime(ending)) return
  const reason = reasonFor(ending, journal.state)
  journal.emit({ type: 'incomplete', reason })
  for (const event of reduce(journal.state, new Map())) journal.emit(event)
  for (const finding of findingsThatAre(journal.state, 'merged', 'verifying')) {
    settle(
      journal,
      finding,
      finding.tier === 'NIT' ? { kind: 'none' } : { kind: 'unverified', reason: 'Its skeptics did not finish.' },
    )
  }
  revertSuspects(journal)
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  conclude(journal, { confidence: 'low', reason })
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
