import type { Lease, Model, OpenOptions } from '../../models/model'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { Ending } from '../../shared/events'
import type { Fitness } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { findingsThatAre, hasFitModel, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import type { Analysers } from '../analysers/analysis'
import { fitnessOf } from '../fitness/check'
import { planReview } from '../intake/plan'
import type { Journal } from '../journal'
import { TestBench } from '../proof/test-bench'
import { recordTests } from './accept'
import { analysing } from './analyse'
import { Asker } from './asker'
import { type Opinion, rate, ratingOf } from './confidence'
import { reduceFound, runPasses } from './passes'
import { type Run, viewOf } from './run'
import { aggregate } from './verdict'
import { settle } from './verify'

export interface Surroundings {
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly analysers: Analysers
  /** Null for a review by the analysers alone. */
  readonly openModel: (options: OpenOptions) => Promise<Lease | null>
  /** How to get a good model, for a review that has none. */
  readonly advice: string
}

/** Room for the longest question after the code, and for the chat template. */
const QUESTION_TOKENS = 1024

/** Never rejects: however the review ends, that is its last event. */
export async function runReview(request: ReviewRequest, surroundings: Surroundings): Promise<ReviewState> {
  const { journal, signal, analysers, advice } = surroundings
  const opening: OpenOptions = { signal, onProgress: (progress) => journal.emit({ type: 'model-progress', progress }) }
  let ending: Ending = { kind: 'done' }
  let lease: Lease | null = null
  let testBench: TestBench | null = null
  try {
    signal.throwIfAborted()
    const plan = await planReview(request)
    journal.emit({ type: 'planned', plan })
    if (request.test) testBench = await TestBench.open(request.test, plan.files, signal)

    lease = await surroundings.openModel(opening)
    const model = lease?.model
    const asker = model ? new Asker(model, request, journal, signal) : null
    const run: Run = { request, plan, journal, signal, asker, testBench, analyse: analysing(analysers, signal) }
    if (model) {
      journal.emit({ type: 'model-ready', model: model.info })
      refuseIfTooLong(run, model)
    }
    const fitness = await checkModel(model, request, { ...opening, advice })
    journal.emit({ type: 'model-checked', fitness })
    if (!hasFitModel(journal.state)) journal.emit({ type: 'incomplete', reason: fitness.reason })

    await recordTests(run)
    const view = await runPasses(run)
    journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
    conclude(journal, await rate(run, view))
  } catch (error) {
    ending = signal.aborted ? { kind: 'stopped' } : { kind: 'failed', failure: toFailure(error) }
    const { plan, passes } = journal.state
    if (plan && passes.length > 0) keepWhatWasFound(journal, plan, ending)
  }
  lease?.release()
  await Promise.allSettled([testBench?.dispose()])
  journal.emit({ type: 'ended', ending })
  return journal.state
}

async function checkModel(
  model: Model | undefined,
  { trustModel }: ReviewRequest,
  options: OpenOptions & { advice: string },
): Promise<Fitness> {
  if (!model)
    return { kind: 'absent', reason: `No model took part, so only the analysers' rules ran. ${options.advice}` }
  return trustModel
    ? { kind: 'trusted', reason: 'The model was trusted without its check.' }
    : fitnessOf(model, options)
}

function conclude(journal: Journal, opinion: Opinion): void {
  journal.emit({ type: 'rated', rating: ratingOf(journal.state, opinion) })
}

function keepWhatWasFound(journal: Journal, plan: Plan, ending: Ending): void {
  const reason = ending.kind === 'failed' ? `The review failed. ${ending.failure.message}` : 'The review was stopped.'
  journal.emit({ type: 'incomplete', reason })
  reduceFound(journal, plan)
  for (const finding of findingsThatAre(journal.state, 'merged', 'verifying')) {
    settle(journal, finding, finding.tier === 'NIT' ? { kind: 'none' } : { kind: 'unverified', reason })
  }
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  conclude(journal, { confidence: 'low', reason })
}

function refuseIfTooLong(run: Run, model: Model): void {
  const { info, profile } = model
  const { context } = viewOf(run, 1, [])
  const reserved = QUESTION_TOKENS + profile.thoughtBudget[run.request.effort].review + profile.maxAnswerTokens
  const room = Math.max(0, info.contextSize - reserved)
  const needed = model.countTokens(context.system + context.shared)
  if (needed <= room) return
  throw new CrosscheckError(
    'too-long',
    `This input is ${count(needed, 'token')}, and ${info.name} has room for ${count(room, 'token')} beside its answer. ` +
      'Review a part of it, or use a model with a longer context.',
  )
}
