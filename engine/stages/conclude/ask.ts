import { CrosscheckError, messageOf } from '../../../shared/errors'
import type { Exchange, Finding } from '../../../shared/finding'
import { editFor } from '../../../shared/state'
import { fits } from '../../workspace/draft'
import { investigate } from '../material/investigate'
import { type View, Views } from '../material/view'
import { accept } from '../revise/accept'
import { propose } from '../revise/propose'
import { diffOf } from '../revise/recheck'
import type { AskingRun } from '../run'
import { authorsQuestion } from './ask-prompt'

const EDIT_TRIES = 2

/** One turn of a conversation about a finding, which may end in a new edit for it. */
export async function ask(run: AskingRun, finding: Finding, question: string): Promise<Exchange> {
  const { journal } = run
  const { state } = journal
  journal.emit({ type: 'asked', finding: finding.id, question })
  try {
    const view = new Views(run, state.passes.length).showing(finding)
    const standing = editFor(state, finding)
    const asked = authorsQuestion(finding, standing && diffOf(view, standing), question)
    const outcome = await investigate(run, view, asked, { about: finding })
    if (outcome.consulted.length > 0)
      journal.emit({ type: 'consulted', finding: finding.id, lookUps: outcome.consulted })
    if (!outcome.ok) throw new CrosscheckError('model', `The model gave no answer. ${outcome.failure.message}`)
    const [answer, wish] = [outcome.answer.answer.trim(), outcome.answer.edit.trim()]
    const edit = wish ? await editAnew(run, view, finding, wish) : undefined
    journal.emit({ type: 'answered', finding: finding.id, answer, edit })
    return { question, answer, edit }
  } catch (error) {
    journal.emit({
      type: 'unanswered',
      finding: finding.id,
      reason: run.signal.aborted ? 'It was stopped.' : messageOf(error),
    })
    throw error
  }
}

/** Through the same gates as any edit. The one that stands is replaced only if the new one passes them. */
async function editAnew(run: AskingRun, view: View, finding: Finding, wish: string): Promise<Exchange['edit']> {
  const { state } = run.journal
  if (finding.standing.kind !== 'confirmed') return { accepted: false, reason: 'Restore the finding first.' }
  const repairs = editFor(state, finding)
  // The author's wish is now a part of the problem, for the judge too.
  const wanted = { ...finding, suggestion: wish, description: `${finding.description} The author wants: ${wish}` }
  // Each turn counts as a further pass, which gives its edit an id of its own.
  const pass = state.passes.length + (finding.conversation?.length ?? 0) + 1
  let reason = repairs && 'The author wants a different fix.'
  for (let tried = 0; tried < EDIT_TRIES; tried++) {
    const proposal = await propose(run, view, {
      finding: wanted,
      repairs,
      lastRejection: reason ?? '',
      thought: run.thought,
    })
    if (!proposal) return { accepted: false, reason: 'This review had no fit model, so it makes no edits.' }
    const collides =
      'changes' in proposal &&
      [...proposal.changes].some(([path, change]) => !fits(change, run.workspace().draft(path).edits))
    if (collides) return { accepted: false, reason: 'Another edit changed the same lines meanwhile.' }
    const rejection = 'gate' in proposal ? proposal : await accept(run, pass, finding, proposal)
    if (!rejection) return { accepted: true }
    reason = rejection.reason
    if (rejection.gate === 'declined') break
  }
  // The run that is shown must be that of the edit which stands.
  if (finding.proof) run.journal.emit({ type: 'proved', finding: finding.id, proof: finding.proof })
  return { accepted: false, reason }
}
