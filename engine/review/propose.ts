import { applySplices, type Edit } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { analysisChecks, checkAnalysis } from '../editing/analysis-gates'
import { type Change, changeOf, type Draft, textWith } from '../editing/draft'
import { differingParts } from '../editing/excerpts'
import { applyReplacements } from '../editing/replace'
import { spansOf } from '../editing/splices'
import { checkText, type Rejection, TEXT_CHECKS } from '../editing/text-gates'
import { withoutMarks } from '../prompts/excerpt'
import { editQuestion, judgeQuestion } from '../prompts/revise'
import { matchesBehind } from './analyse'
import { type AskingRun, isTrusted, type Run } from './run'
import { draftIn, type View } from './view'

export type Proposal = { readonly change: Change; readonly checks: readonly string[] } | Rejection

export interface Job {
  readonly finding: Finding
  /** The faulty edit that this one is to repair. */
  readonly repairs?: Edit
  readonly lastRejection?: string
}

/** One edit, taken through the gates, the cheapest first. Null if there is nobody to write one. */
export async function propose(run: Run, view: View, job: Job): Promise<Proposal | null> {
  const draft = draftIn(view, job.finding.file)
  const ownFix = job.lastRejection === undefined && (await analysersFix(run, draft, job.finding))
  if (ownFix) return passGates(run, draft, job, ownFix, ["The analyser's own fix"])
  if (!isTrusted(run)) return null

  const reply = await run.asker.attempt(view, editQuestion(job.finding, draft.file, job.lastRejection), 1)
  if (!reply.ok) return { gate: 'answer', reason: reply.failure }
  const { replacements, note } = reply.answer
  if (replacements.length === 0) return { gate: 'declined', reason: note.trim() || 'The model offered no edit.' }
  const unmarked = replacements.map(({ find, replace }) => ({
    find: withoutMarks(find),
    replace: withoutMarks(replace),
  }))
  const replaced = applyReplacements(draft.text, unmarked, draft.visible)
  if ('refusal' in replaced) return { gate: 'match', reason: replaced.refusal }

  const proposal = await passGates(run, draft, job, replaced.text, ['Matches in one place'])
  if ('gate' in proposal) return proposal
  const rejection = await judgeBothWays(run, view, job.finding, replaced.text)
  return rejection ?? { ...proposal, checks: [...proposal.checks, 'Preferred to the original in both orders'] }
}

/** The text with the rule's own fix applied to each of its matches at the finding, if all have one. */
async function analysersFix({ analyse }: Run, draft: Draft, finding: Finding): Promise<string | undefined> {
  if (!finding.reports.some(({ rule }) => rule)) return undefined
  const { all, here } = matchesBehind(finding, draft, (await analyse(draft.file, draft.text)).analysis)
  const [first] = here
  if (!first) return undefined
  let { text } = draft
  for (const _ of here) {
    // A fix moves what follows it, so the next match is found afresh; it has taken the place of the last.
    const { matches } = (await analyse(draft.file, text)).analysis
    const fix = matches.filter(({ rule }) => rule === first.rule)[all.indexOf(first)]?.fix
    if (!fix) return undefined
    text = applySplices(text, fix)
  }
  return text
}

async function passGates(run: Run, draft: Draft, job: Job, newText: string, passed: string[]): Promise<Proposal> {
  const { finding, repairs } = job
  const rejection = checkText(draft.text, newText, { mustBeTiny: finding.tier === 'NIT' })
  if (rejection) return rejection

  // The faulty edit may itself have been absorbed since, by one that carries its findings.
  const faulty = draft.edits.filter((edit) => repairs?.findings.some((id) => edit.findings.includes(id)))
  const change = changeOf(draft, newText, faulty)
  if (change.splices.length === 0) return { gate: 'change', reason: 'It only undoes an earlier fix.' }
  if (!staysWithinShown(draft.file, change)) return { gate: 'match', reason: 'It changes lines that are not shown.' }
  if (draft.file.kind === 'prose') return { change, checks: [...passed, ...TEXT_CHECKS] }

  const before = await run.analyse(draft.file, draft.text)
  const after = await run.analyse(draft.file, textWith(draft, change))
  const { rule, all, here } = matchesBehind(finding, draft, before.analysis)
  const left = after.analysis.matches.filter((match) => match.rule === rule?.id).length
  const stillMatches = rule?.certain && left > all.length - here.length
  return (
    checkAnalysis(before, after) ??
    (stillMatches
      ? { gate: 'analyser', reason: `The rule ${rule.id} still matches after it.` }
      : { change, checks: [...passed, ...TEXT_CHECKS, ...analysisChecks(before, after)] })
  )
}

function staysWithinShown({ text, shown }: SourceFile, { splices }: Change): boolean {
  const spans = shown && spansOf(text, shown)
  return !spans || splices.every((splice) => spans.some(({ from, to }) => from <= splice.from && splice.to <= to))
}

/** A model that is guessing favours a position, so it cannot choose the edit in both. */
async function judgeBothWays(run: AskingRun, view: View, finding: Finding, newText: string): Promise<Rejection | null> {
  const { file, text } = draftIn(view, finding.file)
  const { before, after } = differingParts(text, newText)
  const orders = [
    { versions: { A: before, B: after }, edit: 'B' },
    { versions: { A: after, B: before }, edit: 'A' },
  ]
  for (const { versions, edit } of orders) {
    const reply = await run.asker.ask(view, judgeQuestion(finding, file, versions))
    if (!reply.ok) return { gate: 'judge', reason: `It could not be judged. ${reply.failure}` }
    if (reply.answer.better !== edit) {
      const reason = `Shown as version ${edit}, it was not preferred to the original. ${reply.answer.reason}`
      return { gate: 'judge', reason }
    }
  }
  return null
}
