import type { Edit } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import { type Change, changeOf } from '../editing/draft'
import { differingParts } from '../editing/excerpts'
import { applyReplacements } from '../editing/replace'
import { checkText, type Rejection, TEXT_CHECKS } from '../editing/text-gates'
import { editQuestion, judgeQuestion } from '../prompts/revise'
import { draftIn, type Run, type View } from './run'

export type Proposal = { readonly change: Change; readonly checks: readonly string[] } | Rejection

export interface Job {
  readonly finding: Finding
  /** The faulty edit that this one is to repair. */
  readonly repairs?: Edit
  readonly lastRejection?: string
}

/** Asks for one edit and takes it through the gates, the cheapest first. */
export async function propose(run: Run, view: View, { finding, repairs, lastRejection }: Job): Promise<Proposal> {
  const draft = draftIn(view, finding.file)
  const reply = await run.asker.attempt(view, editQuestion(finding, draft.file, lastRejection), 1)
  if (!reply.ok) return { gate: 'answer', reason: reply.failure }
  const { replacements, note } = reply.answer
  if (replacements.length === 0) return { gate: 'declined', reason: note.trim() || 'The model offered no edit.' }

  const replaced = applyReplacements(draft.text, replacements)
  if ('refusal' in replaced) return { gate: 'match', reason: replaced.refusal }

  const rejection =
    checkText(draft.text, replaced.text, { mustBeTiny: finding.tier === 'NIT' }) ??
    (await judgeBothWays(run, view, finding, replaced.text))
  if (rejection) return rejection

  // The faulty edit may itself have been absorbed since, by one that carries its findings.
  const faulty = draft.edits.filter((edit) => repairs?.findings.some((id) => edit.findings.includes(id)))
  return {
    change: changeOf(draft, replaced.text, faulty),
    checks: ['Matches in one place', ...TEXT_CHECKS, 'Preferred to the original in both orders'],
  }
}

/** A model that is guessing favours a position, so it cannot choose the edit in both. */
async function judgeBothWays({ asker }: Run, view: View, finding: Finding, newText: string): Promise<Rejection | null> {
  const { file, text } = draftIn(view, finding.file)
  const { before, after } = differingParts(text, newText)
  const orders = [
    { versions: { A: before, B: after }, edit: 'B' },
    { versions: { A: after, B: before }, edit: 'A' },
  ]
  for (const { versions, edit } of orders) {
    const reply = await asker.ask(view, judgeQuestion(finding, file, versions))
    if (!reply.ok) return { gate: 'judge', reason: `It could not be judged. ${reply.failure}` }
    if (reply.answer.better !== edit) {
      return {
        gate: 'judge',
        reason: `Shown as version ${edit}, it was not preferred to the original. ${reply.answer.reason}`,
      }
    }
  }
  return null
}
