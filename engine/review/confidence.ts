import { revisedText } from '../../shared/edit'
import type { Rating } from '../../shared/events'
import { Confidence } from '../../shared/finding'
import { confirmedFindings, editFor, type ReviewState, verificationOf } from '../../shared/state'
import { count } from '../../shared/words'
import { readableDiff } from '../editing/excerpts'
import { rateQuestion } from '../prompts/rate'
import type { Run, View } from './run'

export type Opinion = Pick<Rating, 'confidence' | 'reason'>

const PASSES_BEFORE_ESCALATING = 3

/** The most that the evidence allows, and why; null if it allows `high`. */
export function capOf(state: ReviewState): Opinion | null {
  const open = confirmedFindings(state).filter((finding) => !editFor(state, finding))
  const blockers = open.filter(({ tier }) => tier === 'BLOCKER').length
  if (blockers > 0) return { confidence: 'low', reason: `${count(blockers, 'blocker is', 'blockers are')} not fixed.` }
  if (!state.passes.some(({ reviews }) => reviews.some(({ failed }) => !failed))) {
    return { confidence: 'low', reason: 'No reviewer finished.' }
  }
  const suggestions = open.filter(
    (finding) => finding.tier === 'SUGGESTION' && ['upheld', 'rule'].includes(verificationOf(finding)),
  ).length
  if (suggestions > 0) {
    return { confidence: 'medium', reason: `${count(suggestions, 'suggestion is', 'suggestions are')} not fixed.` }
  }
  return state.incomplete.length > 0 ? { confidence: 'medium', reason: 'The review is incomplete.' } : null
}

export function evidenceOf(state: ReviewState): string[] {
  const findings = confirmedFindings(state).filter(({ tier }) => tier !== 'NIT')
  const open = findings.filter((finding) => !editFor(state, finding))
  const unreviewed = state.edits.filter(({ pass }) => pass === state.passes.length).length
  const thoughtsCut = Object.values(state.calls).filter(({ thoughtCut }) => thoughtCut).length
  return [
    findings.length === 0
      ? 'No blocker or suggestion was confirmed.'
      : `Fixed: ${findings.length - open.length} of ${count(findings.length, 'blocker or suggestion', 'blockers and suggestions')}.`,
    ...open.map(({ title }) => `Still open: ${title}`),
    unreviewed > 0 && `${count(unreviewed, 'edit')} of the last pass had no later pass to recheck the result.`,
    thoughtsCut > 0 && `The model's thought was cut short in ${count(thoughtsCut, 'call')}.`,
    state.incomplete.length > 0 && `The review is incomplete, for ${count(state.incomplete.length, 'reason')}.`,
    'The code was read, and not run.',
  ].filter((fact) => fact !== false)
}

/** The lower of the opinion and the cap. */
export function ratingOf(state: ReviewState, opinion: Opinion): Rating {
  const cap = capOf(state)
  const depth = ({ confidence }: Opinion) => Confidence.options.indexOf(confidence)
  const { confidence, reason } = cap && depth(cap) >= depth(opinion) ? cap : opinion
  const escalate = (state.request?.passes ?? 0) >= PASSES_BEFORE_ESCALATING && confidence !== 'high'
  return { confidence, reason, evidence: evidenceOf(state), escalate }
}

/** Stage 6. `view` is the last that was read. */
export async function rate({ journal, asker }: Run, view: View): Promise<Opinion> {
  const { state } = journal
  const cap = capOf(state)
  if (cap?.confidence === 'low') return cap

  const patch = view.drafts.map(({ file, text }) => readableDiff(file.path, text, revisedText(file, state.edits)))
  const reply = await asker.ask(view, rateQuestion(evidenceOf(state), patch.join('')))
  return reply.ok ? reply.answer : { confidence: 'medium', reason: `The model gave no rating. ${reply.failure}` }
}
