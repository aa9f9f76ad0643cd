import { uniq } from 'es-toolkit'
import { revisedText } from '../../../shared/edit'
import type { Rating } from '../../../shared/events'
import { Confidence, type Finding, isReproduced } from '../../../shared/finding'
import type { Journal } from '../../../shared/journal'
import {
  confirmedFindings,
  editFor,
  hasFitModel,
  isProvedFixed,
  type ReviewState,
  verificationOf,
} from '../../../shared/state'
import { count } from '../../../shared/words'
import { isTest } from '../../workspace/paths'
import { readableDiff } from '../../workspace/readable-diff'
import type { Views } from '../material/view'
import { hasModel, type Run } from '../run'
import { rateQuestion } from './prompt'
import { aggregate } from './verdict'

export type Opinion = Pick<Rating, 'confidence' | 'reason'>

const PASSES_BEFORE_ESCALATING = 3
const MOST_LISTED = 10
const MOST_GAPS_TOLD = 3

/** The most that the evidence allows, and why; null if it allows `high`. */
function capOf(state: ReviewState): Opinion | null {
  if (!hasFitModel(state)) return { confidence: 'low', reason: 'No fit model took part.' }
  if (['failed', 'timed-out'].includes(state.testRuns.at(-1)?.outcome ?? '')) {
    return { confidence: 'low', reason: 'The tests do not pass on the final code.' }
  }
  const isStillRed = (finding: Finding) => isReproduced(finding) && finding.proof?.after?.outcome !== 'passed'
  const open = confirmedFindings(state).filter((finding) => !editFor(state, finding) || isStillRed(finding))
  const blockers = open.filter(({ tier }) => tier === 'BLOCKER').length
  if (blockers > 0) return { confidence: 'low', reason: `${count(blockers, 'blocker is', 'blockers are')} not fixed.` }
  if (!state.passes.some(({ reviews }) => reviews.some(({ failed }) => !failed))) {
    return { confidence: 'low', reason: 'No reviewer finished.' }
  }
  const suggestions = open.filter(
    (finding) => finding.tier === 'SUGGESTION' && ['upheld', 'rule', 'restored'].includes(verificationOf(finding)),
  ).length
  if (suggestions > 0) {
    return { confidence: 'medium', reason: `${count(suggestions, 'suggestion is', 'suggestions are')} not fixed.` }
  }
  return state.incomplete.length > 0 ? { confidence: 'medium', reason: 'The review is incomplete.' } : null
}

const TEST_OUTCOMES = { passed: 'pass', failed: 'fail', 'timed-out': 'run out of time', error: 'cannot be run' }

function reproductionsIn(state: ReviewState): string | false {
  const reproduced = confirmedFindings(state).filter(isReproduced)
  const green = reproduced.filter((finding) => isProvedFixed(state, finding)).length
  return (
    reproduced.length > 0 &&
    `Reproduced by running the code: ${count(reproduced.length, 'finding')}, of which ${green} no longer ${green === 1 ? 'fails' : 'fail'} with the edits.`
  )
}

function howFarTried({ testRuns, isTestRunStale, parsed, plan, findings }: ReviewState): string {
  const [before, after] = [testRuns[0], testRuns.at(-1)]
  if (before && after && before.outcome !== 'error') {
    const atLast = isTestRunStale ? 'were not run' : TEST_OUTCOMES[after.outcome]
    return `The code was run: the tests ${TEST_OUTCOMES[before.outcome]} as submitted, and ${atLast} on the final code.`
  }
  if (Object.values(findings).some(({ proof }) => proof && proof.outcome !== 'not run'))
    return 'Only the cases that findings claim were run.'
  if (plan?.files.every(({ kind }) => kind === 'prose')) return 'The facts in the text were not looked up.'
  return parsed.length > 0 ? 'The code was parsed, and not run.' : 'The code was neither parsed nor run.'
}

function evidenceOf(state: ReviewState): string[] {
  const findings = confirmedFindings(state).filter(({ tier }) => tier !== 'NIT')
  const open = findings.filter((finding) => !editFor(state, finding))
  const unreviewed = uniq(
    state.edits.flatMap(({ pass, findings }) => (pass >= state.passes.length ? findings.slice(-1) : [])),
  ).length
  const editedTests = uniq(state.edits.flatMap(({ file: path }) => (isTest({ path }) ? path : [])))
  const thoughtsCut = Object.values(state.calls).filter(({ thoughtCut }) => thoughtCut).length
  return [
    findings.length === 0
      ? 'No blocker or suggestion was confirmed.'
      : `Fixed: ${findings.length - open.length} of ${count(findings.length, 'blocker or suggestion', 'blockers and suggestions')}.`,
    ...uniq(open.map(({ title }) => `Still open: ${title}`)).slice(0, MOST_LISTED),
    unreviewed > 0 && `${count(unreviewed, 'edit')} of the last pass had no later pass to recheck the result.`,
    state.passes.some(({ stages }) => stages.revise === 'failed') &&
      'The model did not answer for some edits. Resume to ask again.',
    thoughtsCut > 0 && `The model's thought was cut short in ${count(thoughtsCut, 'call')}.`,
    state.incomplete.length > 0 && `The review is incomplete, for ${count(state.incomplete.length, 'reason')}.`,
    state.modelCheck?.kind === 'trusted' && state.modelCheck.reason,
    reproductionsIn(state),
    howFarTried(state),
    state.testRuns.length > 0 &&
      editedTests.length > 0 &&
      `The edits change the tests too (${editedTests.join(', ')}), so read those before you rely on their result.`,
    state.declinedEdits.length > 0 &&
      `You rejected ${count(state.declinedEdits.length, 'edit')}; the checks were made with all edits in place.`,
  ].filter((fact) => fact !== false)
}

const UNRATED: Opinion = { confidence: 'medium', reason: 'The model has not rated this version of the code.' }

/** The lower of the model's opinion, if it gave one, and the cap. */
function ratingOf(state: ReviewState, opinion: Opinion | null): Rating {
  const cap = capOf(state)
  const depth = ({ confidence }: Opinion) => Confidence.options.indexOf(confidence)
  const { confidence, reason } = cap && depth(cap) >= depth(opinion ?? UNRATED) ? cap : (opinion ?? UNRATED)
  const escalate = (state.request?.passes ?? 0) >= PASSES_BEFORE_ESCALATING && confidence !== 'high'
  return { confidence, reason, evidence: evidenceOf(state), escalate, opinion }
}

/** Brings the verdict and the confidence up to date. */
export function conclude(journal: Journal, opinion: Opinion | null): void {
  journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
  journal.emit({ type: 'rated', rating: ratingOf(journal.state, opinion) })
}

/** Stage 6. `views` are the last that were read; the first of them stands for a large input. */
export async function rate(run: Run, views: Views): Promise<Opinion | null> {
  const { state } = run.journal
  if (capOf(state)?.confidence === 'low') return null
  const [view] = views.toReview()
  if (!hasModel(run) || !view) return { confidence: 'low', reason: 'Nothing was read.' }

  const patch = view.drafts().map(({ file, text }) => readableDiff(file.path, text, revisedText(file, state.edits)))
  // How far the model itself is trusted is for the user to weigh.
  const evidence = evidenceOf(state).filter((fact) => fact !== state.modelCheck?.reason)
  const gaps = state.incomplete.slice(0, MOST_GAPS_TOLD)
  const outcome = await run.client.ask(view, rateQuestion([...evidence, ...gaps], patch.join(''), state.pieces.length))
  return outcome.ok
    ? outcome.answer
    : { confidence: 'medium', reason: `The model gave no rating. ${outcome.failure.message}` }
}
