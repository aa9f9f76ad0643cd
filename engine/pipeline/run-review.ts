import { sumBy } from 'es-toolkit'
import type { Lease, OpenOptions } from '../../models/model'
import { giveWay } from '../../platform/give-way'
import { whyNoSandbox } from '../../platform/sandbox/self-test'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { Ending } from '../../shared/events'
import { INTERRUPTED } from '../../shared/history'
import type { Journal } from '../../shared/journal'
import type { CheckResult } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { hasFitModel, type ReviewState } from '../../shared/state'
import { count, oneLine, placeOf } from '../../shared/words'
import type { CallStore } from '../inference/model-client'
import { OUT_OF_TIME } from '../inference/outcome'
import type { Pause } from '../inference/pause'
import { type Opinion, rate } from '../stages/conclude/confidence'
import { aggregate } from '../stages/conclude/verdict'
import { divide, TYPICAL_MODEL } from '../stages/material/pieces'
import { reviewersOfAll } from '../stages/review/roster'
import { recordTests } from '../stages/revise/accept'
import type { Run } from '../stages/run'
import { TestRunner } from '../workspace/running/test-runner'
import { assembleRun } from './assemble'
import { checkModel } from './check-model'
import { type EndingTools, endReview } from './ending'
import { runPasses } from './passes'
import { planReview } from './plan'
import { recall } from './recall'
import { TimeLimit } from './time-limit'

export interface Surroundings extends EndingTools {
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly pause?: Pause
  /** Absent where nothing is remembered. */
  readonly calls?: CallStore
  /** Resolves when the reviews ahead have ended, or this one is stopped. The input is read before it is asked. */
  readonly waitForTurn?: () => Promise<void>
  /** The review that this one repeats, if there is one. */
  readonly findEarlier?: (plan: Plan) => Promise<ReviewState | null>
  /** Null for a review by the analysers alone. */
  readonly openModel: (options: OpenOptions) => Promise<Lease | null>
  /** How to get a good model, for a review that has none. */
  readonly adviceInsteadOf: (id: string | null) => string
}

/** The reason of an abort that the user did not ask for. */
export const QUITTING = new DOMException('Crosscheck is closing.', 'AbortError')

/** Never rejects: however the review ends, that is its last event. A journal that has a plan is resumed from it. */
export async function runReview(request: ReviewRequest, surroundings: Surroundings): Promise<ReviewState> {
  const { journal, pause } = surroundings
  const limit = request.maxTime === undefined ? undefined : new TimeLimit(request.maxTime, surroundings.signal, pause)
  const { signal } = limit ?? surroundings
  const cleanUps: (() => unknown)[] = [() => limit?.dispose()]
  let ending: Ending = { kind: 'done' }
  let opinion: Opinion | null = null
  try {
    const run = await prepare(request, { ...surroundings, signal }, limit, cleanUps)
    await recordTests(run)
    const views = await runPasses(run, surroundings.dismissals, limit)
    journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
    opinion = await rate(run, views)
  } catch (error) {
    ending = signal.aborted ? stoppedBy(signal.reason) : { kind: 'failed', failure: toFailure(error) }
  }
  await Promise.allSettled(cleanUps.map(async (cleanUp) => cleanUp()))
  await endReview(journal, ending, surroundings, opinion)
  return journal.state
}

function stoppedBy(reason: unknown): Ending {
  if (reason === OUT_OF_TIME) return { kind: 'stopped', outOfTime: true }
  return reason === QUITTING ? INTERRUPTED : { kind: 'stopped' }
}

/** A quit lets the reading finish, so that the review can be resumed on what was asked for. */
async function readInput(request: ReviewRequest, { journal, signal }: Surroundings): Promise<Plan> {
  const reading = new AbortController()
  const follow = () => signal.aborted && signal.reason !== QUITTING && reading.abort(signal.reason)
  signal.addEventListener('abort', follow)
  follow()
  const plan = await planReview(request, reading.signal)
  journal.emit({ type: 'planned', plan })
  return plan
}

/** Stage 0: the plan, the model, the pieces and the model check. Whatever it takes hold of goes into `cleanUps`. */
async function prepare(
  request: ReviewRequest,
  surroundings: Surroundings,
  limit: TimeLimit | undefined,
  cleanUps: (() => unknown)[],
): Promise<Run> {
  const { journal, signal, pause } = surroundings
  const storedPlan = journal.state.plan
  const plan = storedPlan ?? (await readInput(request, surroundings))
  await surroundings.waitForTurn?.()
  signal.throwIfAborted()
  // Only now, since the earlier review may have been just ahead in the queue. A resumed one keeps the prompts that it had.
  if (!journal.state.recall && journal.state.passes.length === 0) {
    const before = (await surroundings.findEarlier?.(plan)) ?? null
    const recalled = await recall(plan, before, request.cache, surroundings.dismissals)
    if (recalled) journal.emit({ type: 'recalled', recall: recalled })
  }
  const testRunner = request.test ? await TestRunner.open(request.test, plan.files, signal, request.prove) : null
  cleanUps.push(() => testRunner?.dispose())

  const opening: OpenOptions = { signal, onProgress: (progress) => journal.emit({ type: 'model-progress', progress }) }
  const lease = await surroundings.openModel(opening)
  cleanUps.push(() => lease?.release())
  const { model, id = null } = lease ?? {}
  if (storedPlan) journal.emit({ type: 'replaying' })
  if (model) journal.emit({ type: 'model-ready', model: model.info })

  const run = assembleRun(request, plan, model, { ...surroundings, limit, testRunner })
  cleanUps.push(() => run.prover.dispose())
  await giveWay()
  await divideInput(run)

  const advice = surroundings.adviceInsteadOf(id)
  let check: CheckResult = { kind: 'trusted', reason: 'The model was trusted without its check.' }
  if (!model) check = { kind: 'absent', reason: `No model took part, so only the analysers' rules ran. ${advice}` }
  else if (!request.trustModel) check = await checkModel(model, { ...opening, pause, id, advice })
  journal.emit({ type: 'model-checked', fitness: check })
  if (!hasFitModel(journal.state)) journal.emit({ type: 'incomplete', reason: check.reason })
  const unproved = request.prove && (await whyNoSandbox())
  if (unproved) journal.emit({ type: 'caveat', note: `Nothing was run. ${unproved}` })
  return run
}

/** Whatever will not be read makes the review incomplete; if that is all of it, the input is refused. */
async function divideInput({ plan, request, journal, room, client, signal }: Run): Promise<void> {
  const { pieces, leftOut } = await divide(plan, room.codeTokens, client?.model ?? TYPICAL_MODEL, signal)
  if (client && pieces.length === 0) {
    throw new CrosscheckError(
      'too-long',
      `No line of this input fits: ${client.model.info.name} has room for ${count(room.codeTokens, 'token')} of code beside ` +
        'the task and its answer. Break up the long lines, shorten the task, or use a model with a longer context.',
    )
  }
  journal.emit({ type: 'divided', pieces, leftOut, agents: reviewersOfAll(pieces, plan, request) })
  const reasons = [
    ...plan.skipped
      .filter(({ unread }) => unread)
      .map(({ path, reason }) => `${oneLine(path)} was not read: ${reason}`),
    // The analysers read lines of any length.
    ...(client ? leftOut : []).map(({ path, ranges: [lines] }) =>
      lines
        ? `${placeOf({ file: path, lines })} is too long a line to read.`
        : `The change removes a line from ${path} that is too long to read.`,
    ),
  ]
  if (client && sumBy(plan.project.rules, ({ text }) => text.length) > room.ruleCharacters) {
    const note = "The project's rules are long, so reviewers were given only the sections that bear most on each piece."
    journal.emit({ type: 'caveat', note })
  }
  for (const note of plan.caveats ?? []) journal.emit({ type: 'caveat', note })
  for (const reason of reasons) journal.emit({ type: 'incomplete', reason })
}
