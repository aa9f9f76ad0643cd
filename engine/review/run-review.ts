import type { Lease, OpenOptions } from '../../models/model'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { Ending, Stage } from '../../shared/events'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { findingsThatAre, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { planReview } from '../intake/plan'
import type { Journal } from '../journal'
import { changedLineCount } from '../prompts/roster'
import { Asker, together } from './asker'
import { type Opinion, rate, ratingOf } from './confidence'
import { recheckFixes, traceToEdits } from './recheck'
import { reduce, SMALL_CHANGE_LINES } from './reduce'
import { review } from './review'
import { revise } from './revise'
import { type Run, type View, viewOf } from './run'
import { aggregate } from './verdict'
import { verify } from './verify'

interface Surroundings {
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly openModel: (options: OpenOptions) => Promise<Lease>
}

/** Room for the longest question after the code, and for the chat template. */
const QUESTION_TOKENS = 1024

/** Never rejects: however the review ends, that is its last event. */
export async function runReview(request: ReviewRequest, surroundings: Surroundings): Promise<ReviewState> {
  const { journal, signal, openModel } = surroundings
  let ending: Ending = { kind: 'done' }
  let lease: Lease | undefined
  try {
    signal.throwIfAborted()
    const plan = await planReview(request)
    journal.emit({ type: 'planned', plan })
    lease = await openModel({
      signal,
      onProgress: (progress) => journal.emit({ type: 'model-progress', progress }),
    })
    const { model } = lease
    journal.emit({ type: 'model-ready', model: model.info })
    await runPasses({ request, plan, journal, signal, asker: new Asker(model, request, journal, signal) })
  } catch (error) {
    ending = signal.aborted ? { kind: 'stopped' } : { kind: 'failed', failure: toFailure(error) }
    const { plan, passes } = journal.state
    if (plan && passes.length > 0) keepWhatWasFound(journal, plan, ending)
  }
  lease?.release()
  journal.emit({ type: 'ended', ending })
  return journal.state
}

async function runPasses(run: Run): Promise<void> {
  const { journal, request } = run
  let view = viewOf(run, 1, [])
  refuseIfTooLong(run, view)
  while ((await runPass(run, view)) && view.pass < request.passes) {
    view = viewOf(run, view.pass + 1, journal.state.edits)
  }
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  conclude(journal, await rate(run, view))
}

/** Returns whether there is new code worth another pass. */
async function runPass(run: Run, view: View): Promise<boolean> {
  const { journal, request, plan } = run
  const { pass } = view
  const stage = async <Result>(name: Stage, work: () => Result | Promise<Result>) => {
    run.signal.throwIfAborted()
    journal.emit({ type: 'stage', pass, stage: name, status: 'running' })
    const result = await work()
    journal.emit({ type: 'stage', pass, stage: name, status: 'done' })
    return result
  }

  const [, failedFixes] = await stage('review', () =>
    together([review(run, view).then(() => []), recheckFixes(run, view)]),
  )
  await stage('reduce', () => reduceFound(journal, plan))
  const harm = await stage('verify', () => verify(run, view).then(() => traceToEdits(run, view)))
  const faults = [...(failedFixes ?? []), ...harm]

  const hasWork =
    faults.length > 0 || findingsThatAre(journal.state, 'confirmed').some((finding) => finding.pass === pass)
  if (!request.revise || !hasWork) {
    journal.emit({ type: 'stage', pass, stage: 'revise', status: 'skipped' })
    return false
  }
  await stage('revise', () => revise(run, view, faults))
  const { edits, findings } = journal.state
  return edits.some((edit) => edit.pass === pass && findings[edit.findings.at(-1) ?? '']?.tier !== 'NIT')
}

function reduceFound(journal: Journal, plan: Plan): void {
  const keepNits = changedLineCount(plan.files) < SMALL_CHANGE_LINES
  for (const event of reduce(journal.state, { keepNits })) journal.emit(event)
}

function conclude(journal: Journal, opinion: Opinion): void {
  journal.emit({ type: 'rated', rating: ratingOf(journal.state, opinion) })
}

function keepWhatWasFound(journal: Journal, plan: Plan, ending: Ending): void {
  const reason = ending.kind === 'failed' ? `The review failed. ${ending.failure.message}` : 'The review was stopped.'
  journal.emit({ type: 'incomplete', reason })
  reduceFound(journal, plan)
  for (const { id, tier } of findingsThatAre(journal.state, 'merged', 'verifying')) {
    const verification = tier === 'NIT' ? ({ kind: 'none' } as const) : ({ kind: 'unverified', reason } as const)
    journal.emit({ type: 'verified', finding: id, verification })
  }
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  conclude(journal, { confidence: 'low', reason })
}

function refuseIfTooLong({ asker: { model }, request }: Run, { context }: View): void {
  const { info, profile } = model
  const reserved = QUESTION_TOKENS + profile.thoughtBudget[request.effort].review + profile.maxAnswerTokens
  const room = Math.max(0, info.contextSize - reserved)
  const needed = model.countTokens(context.system + context.shared)
  if (needed <= room) return
  throw new CrosscheckError(
    'too-long',
    `This input is ${count(needed, 'token')}, and ${info.name} has room for ${count(room, 'token')} beside its answer. ` +
      'Review a part of it, or use a model with a longer context.',
  )
}
