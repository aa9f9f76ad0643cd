import { groupBy, partition, sumBy, uniq } from 'es-toolkit'
import { together } from '../../../platform/together'
import type { Report } from '../../../shared/finding'
import { paragraphs } from '../../../shared/markdown'
import { findingsThatAre } from '../../../shared/state'
import { count } from '../../../shared/words'
import type { CallFailure } from '../../inference/outcome'
import { THOUGHT_SHARES, type ThoughtBudget } from '../../inference/thought-budget'
import { addressesReviewer } from '../material/addressing'
import { investigate } from '../material/investigate'
import type { View, Views } from '../material/view'
import { type AskingRun, isTrusted } from '../run'
import { isAboutAddressing } from './addressed'
import { KEEP_BACK, MOST_FINDINGS, ONLY_NEW, quoteAgain, type ReviewAnswer, reviewQuestion } from './prompt'
import { problemsIn, reportsOf, salvage, unplacedAmong } from './reports'
import { chooseReviewers, findsBlockers, reviewerNamed } from './roster'

/** What one reviewer made of one piece. */
interface Reading {
  readonly found: number
  readonly summary?: string
  readonly intent?: string
  readonly isAtLimit?: boolean
  readonly failure?: CallFailure
}

/**
 * Stage 1: every reviewer reads each piece, and findings appear as each reading ends. Returns why the review is
 * incomplete, in an order that does not depend on which ended first.
 */
export async function review(run: AskingRun, views: Views): Promise<string[]> {
  const { journal, plan, request } = run
  // Words addressed to the reviewer must not be repeated in its job.
  // A rule's nit is left out too: a reviewer may see the harm that the rule could not.
  const known = findingsThatAre(journal.state, 'confirmed', 'dropped', 'found').filter(
    (old) => !isAboutAddressing(old) && !(old.rule && old.tier === 'NIT'),
  )
  const knownByPiece = groupBy(known, (finding) => views.showing(finding).piece)
  const pieces = views.toReview()

  // Piece by piece, so that calls which share their code are queued together.
  const due = pieces.flatMap((view) =>
    chooseReviewers(view.files, request, plan.project)
      // Short of time, the reviewers that find most blockers read every piece before the others read any.
      .map((reviewer) => ({ view, reviewer, isUrgent: !request.maxTime || findsBlockers(reviewer) })),
  )
  const portion = run.thought.divide(THOUGHT_SHARES.reviewers, due.length)
  const begun = partition(due, ({ isUrgent }) => isUrgent)
    .flat()
    .map((task) => ({
      ...task,
      reading: read(run, { ...task, thought: portion() }, knownByPiece[task.view.piece] ?? []),
    }))
  const readingsIn = (tasks: typeof begun = []) => together(tasks.map(({ reading }) => reading))

  const byPiece = groupBy(begun, ({ view }) => view.piece)
  const marked = pieces.map(async ({ pass, piece }) => {
    const readings = await readingsIn(byPiece[piece])
    const finished = readings.filter(({ failure }) => !failure).length
    if (pass === 1 && finished === readings.length) journal.emit({ type: 'piece-read', piece })
    else if (pass === 1 && finished > 0) journal.emit({ type: 'piece-partly-read', piece })
    return []
  })
  const summedUp = uniq(due.map(({ reviewer }) => reviewer)).map(async (name) =>
    sumUp(run, views.pass, name, await readingsIn(begun.filter(({ reviewer }) => reviewer === name))),
  )
  const gaps = (await together([...marked, ...summedUp])).flat()

  const intent = (await readingsIn(begun)).find(({ intent }) => intent)?.intent
  if (intent && !request.task?.trim()) journal.emit({ type: 'intent-assumed', intent })
  return gaps
}

function sumUp({ journal }: AskingRun, pass: number, reviewer: string, readings: readonly Reading[]): string[] {
  const gaps = readings.some(({ isAtLimit }) => isAtLimit)
    ? [`The ${reviewer} reviewer reached its limit of ${MOST_FINDINGS} findings, so there may be more.`]
    : []
  const failures = readings.flatMap(({ failure }) => failure ?? [])
  if (failures.length === 0) {
    const [only] = readings.length === 1 ? readings : []
    const found = sumBy(readings, (reading) => reading.found)
    const summary = only?.summary ?? `Read ${count(readings.length, 'piece')} and reported ${count(found, 'finding')}.`
    journal.emit({ type: 'reviewed', pass, agent: reviewer, summary, failed: false })
    return gaps
  }
  const where = journal.state.pieces.length > 1 ? ` on ${failures.length} of ${count(readings.length, 'piece')}` : ''
  const causes = uniq(failures.map(({ message }) => message)).join(' ')
  const isCut = failures.every(({ kind }) => kind === 'out-of-time')
  const summary = isCut ? `Ran out of time${where}.` : `Failed${where}. ${causes}`
  journal.emit({ type: 'reviewed', pass, agent: reviewer, summary, failed: true })
  // The review's ending gives that reason, once for all reviewers.
  return isCut ? gaps : [...gaps, `The ${reviewer} reviewer failed${where} in pass ${pass}. ${causes}`]
}

async function read(
  run: AskingRun,
  { view, reviewer, isUrgent, thought }: { view: View; reviewer: string; isUrgent: boolean; thought: ThoughtBudget },
  known: readonly Report[],
): Promise<Reading> {
  const { journal, request, plan } = run
  const brief = paragraphs(reviewerNamed(reviewer, plan.project).brief(view.files), view.workspace.project && KEEP_BACK)
  const hasTask = Boolean(request.task?.trim())
  const claim = hasTask || addressesReviewer(plan.claim ?? '') ? undefined : plan.claim
  const remarks = journal.state.recall?.remarks.filter(({ files }) =>
    view.files.some(({ path }) => files.includes(path)),
  )
  const question = {
    ...reviewQuestion({ reviewer, brief, hasTask, claim, known, remarks, tests: journal.state.testRuns.at(-1) }),
    isUrgent,
    thought,
    // A second try could come back with less, so it is made only when there is nothing to lose.
    isWorthRetrying: ({ written }: CallFailure) => salvage(written).length === 0,
  }
  // An unfit model's findings stay unverified wherever they are, so it is not asked again.
  const sendBack = async (answers: readonly ReviewAnswer[]) => {
    const unplaced = isTrusted(run)
      ? await unplacedAmong(problemsIn(answers.map(({ findings }) => findings)), view)
      : []
    return unplaced.length > 0 ? quoteAgain(unplaced) : null
  }
  const outcome = await investigate(run, view, question, { again: ONLY_NEW, sendBack })

  const turns = outcome.answers.map(({ findings }) => findings)
  const problems = problemsIn(outcome.ok ? turns : [...turns, salvage(outcome.failure.written)])
  for (const report of await reportsOf(problems, view, reviewer, outcome.consulted))
    journal.emit({ type: 'found', report })
  const found = problems.length
  if (!outcome.ok) return { found, failure: outcome.failure }
  const isAtLimit = turns.some((turn) => turn.length === MOST_FINDINGS && turn.at(-1)?.tier !== 'NIT')
  const last = (field: 'summary' | 'intent') => outcome.answers.map((answer) => answer[field].trim()).findLast(Boolean)
  return { found, isAtLimit, summary: last('summary'), intent: last('intent') }
}
