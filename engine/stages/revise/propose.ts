import { mapValues, uniq } from 'es-toolkit'
import { applySplices, type Edit, type Rejection } from '../../../shared/edit'
import { type Finding, isReproduced, repeatsOf } from '../../../shared/finding'
import { toLf } from '../../../shared/lines'
import type { SourceFile } from '../../../shared/source'
import { type Analysed, analysisChecks, checkAnalysis } from '../../analysers/gates'
import type { CallFailure } from '../../inference/outcome'
import type { ThoughtBudget } from '../../inference/thought-budget'
import { type Change, changeOf, type Draft } from '../../workspace/draft'
import { isTest, pathsMeant } from '../../workspace/paths'
import { differingParts } from '../../workspace/readable-diff'
import { spansOf } from '../../workspace/splices'
import { withoutMarks } from '../material/excerpt'
import { investigate } from '../material/investigate'
import type { View } from '../material/view'
import { matchesBehind } from '../review/rule-reports'
import { type AskingRun, isTrusted, type Run } from '../run'
import { analyseChange } from './analyse-change'
import { checkElision } from './elision'
import { type EditAnswer, editQuestion, judgeQuestion } from './prompt'
import { applyReplacements } from './replace'
import { checkText, TEXT_CHECKS } from './text-gates'

export const OWN_FIX = "The analyser's own fix"

export interface Checked {
  /** By path. They are accepted together or not at all. */
  readonly changes: ReadonlyMap<string, Change>
  readonly checks: readonly string[]
}
type Parts = ReturnType<typeof differingParts>

export type Proposal =
  | Checked
  /** If `isUnanswered`, nothing is known against the edit: the model was not there to write or judge it. */
  | (Rejection & { readonly isUnanswered?: boolean })

const rejectionFor = ({ kind, message }: CallFailure, gate: string, lead = '') => ({
  gate,
  reason: lead + message,
  isUnanswered: kind === 'unanswered',
})

export interface EditTask {
  readonly finding: Finding
  /** The faulty edit that this one is to repair. */
  readonly repairs?: Edit
  readonly lastRejection?: string
  readonly thought: ThoughtBudget
}

/** One edit, taken through the gates, the cheapest first. Null if there is nobody to write one. */
export async function propose(run: Run, view: View, task: EditTask): Promise<Proposal | null> {
  const draft = view.draft(task.finding.file)
  const ownFix = task.lastRejection === undefined && (await analysersFix(run, draft, task.finding))
  if (ownFix) return passGates(run, draft, task, ownFix, [OWN_FIX])
  if (!isTrusted(run)) return null

  const { finding } = task
  const outcome = await investigate(
    run,
    view,
    { ...editQuestion(finding, draft.file, task), thought: task.thought },
    {
      about: finding,
    },
  )
  if (outcome.consulted.length > 0)
    run.journal.emit({ type: 'consulted', finding: finding.id, lookUps: outcome.consulted })
  if (!outcome.ok) return rejectionFor(outcome.failure, 'answer')
  const written = await checkReplacements(run, view, task, outcome.answer)
  if ('gate' in written) return written
  const { changes, checks, parts } = written
  // Its reproduction is a better judge, and is run when the edit's turn comes.
  if (isReproduced(finding)) return { changes, checks }
  const rejection = await judgeBothWays(run, view, finding, parts)
  return rejection ?? { changes, checks: [...checks, 'Preferred to the original in both orders'] }
}

/** The file that a replacement names; the finding's own if it names none. */
async function fileNamed(
  { file: name, find }: EditAnswer['replacements'][number],
  view: View,
  finding: Finding,
): Promise<SourceFile | null> {
  const { workspace } = view
  const inView = view.files.map(({ path }) => path)
  const meant = (paths: readonly string[]) => pathsMeant(name, paths, workspace.project?.root)
  const [path, other] = name.trim() ? meant(uniq([...inView, ...(await workspace.list()).paths])) : [finding.file]
  if (path) return other ? null : workspace.open(path)
  // A model makes up a name for a paste.
  const isOwn =
    !workspace.project && inView.length === 1 && toLf(view.draft(finding.file).text).includes(toLf(withoutMarks(find)))
  return isOwn ? workspace.file(finding.file) : null
}

/** Apart from `propose`, so that an edit which waits for its judge keeps no copy of its files. */
async function checkReplacements(
  run: Run,
  view: View,
  task: EditTask,
  { replacements, note }: EditAnswer,
): Promise<Rejection | (Checked & { parts: Parts })> {
  if (replacements.length === 0) return { gate: 'declined', reason: note.trim() || 'The model offered no edit.' }
  const byFile = new Map<SourceFile, { find: string; replace: string }[]>()
  for (const { file: name, find, replace } of replacements) {
    const file = await fileNamed({ file: name, find, replace }, view, task.finding)
    if (!file?.text || file.adviceOnly)
      return {
        gate: 'match',
        reason: `${name} is not one existing file that can be edited${view.workspace.project ? '' : ', since this review has no project root'}.`,
      }
    byFile.set(file, [...(byFile.get(file) ?? []), { find: withoutMarks(find), replace: withoutMarks(replace) }])
  }
  if (task.finding.rule?.certain && !byFile.has(view.workspace.file(task.finding.file))) {
    return { gate: 'analyser', reason: `The rule ${task.finding.rule.id} still matches after it.` }
  }

  const checked: (Checked & Parts)[] = []
  for (const [{ path, shown }, own] of byFile) {
    const draft = view.workspace.draft(path)
    const visible = view.drafts().find(({ file }) => file.path === path)?.visible ?? []
    const replaced = applyReplacements(draft.text, own, visible, !shown)
    const where = path === task.finding.file ? '' : `In ${path}: `
    if ('refusal' in replaced) return { gate: 'match', reason: where + replaced.refusal }
    const proposal = await passGates(run, draft, task, replaced.text, ['Matches in one place'])
    if ('gate' in proposal) return { ...proposal, reason: where + proposal.reason }
    const heading = byFile.size > 1 || path !== task.finding.file ? `In ${path}:\n` : ''
    const parts = differingParts(draft.text, replaced.text)
    checked.push({ ...proposal, ...mapValues(parts, (part) => heading + part) })
  }
  const joined = (side: keyof Parts) => checked.map((part) => part[side]).join('\n\n')
  return {
    changes: new Map(checked.flatMap(({ changes }) => [...changes])),
    checks: uniq(checked.flatMap(({ checks }) => checks)),
    parts: { before: joined('before'), after: joined('after') },
  }
}

/** The text with the rule's own fix applied to each of its matches at the finding, if all have one. */
async function analysersFix({ analyse }: Run, draft: Draft, finding: Finding): Promise<string | undefined> {
  if (!finding.reports.some(({ rule }) => rule)) return undefined
  const { all, here } = matchesBehind(finding, draft, (await analyse(draft.file, draft.text)).analysis)
  if (here.length === 0 || here.some(({ fix }) => !fix)) return undefined
  const splices = here.flatMap(({ fix }) => fix ?? []).sort((a, b) => a.from - b.from)
  if (splices.every(({ from }, at) => from > (splices[at - 1]?.to ?? -1))) return applySplices(draft.text, splices)
  let { text } = draft
  for (const match of here.toReversed()) {
    // These fixes meet, so each is found afresh. Going backwards, those still to come keep their turn.
    const { matches } = (await analyse(draft.file, text)).analysis
    const fix = matches.filter(({ rule }) => rule === match.rule)[all.indexOf(match)]?.fix
    if (!fix) return undefined
    text = applySplices(text, fix)
  }
  return text
}

async function passGates(run: Run, draft: Draft, task: EditTask, newText: string, passed: string[]): Promise<Proposal> {
  const { finding, repairs } = task
  const mustKeepAssertions = isTest(draft.file) && draft.file.path !== finding.file
  const places = 1 + repeatsOf(finding).length
  const rejection = checkText(draft.text, newText, { mustBeTiny: finding.tier === 'NIT', mustKeepAssertions, places })
  if (rejection) return rejection

  // The faulty edit may itself have been absorbed since, by one that carries its findings.
  const faulty = draft.edits.filter((edit) => repairs?.findings.some((id) => edit.findings.includes(id)))
  const change = changeOf(draft, newText, faulty)
  if (change.splices.length === 0) return { gate: 'change', reason: 'It only undoes an earlier fix.' }
  if (!staysWithinShown(draft.file, change)) return { gate: 'match', reason: 'It changes lines that are not shown.' }
  const changes = new Map([[draft.file.path, change]])
  if (draft.file.kind === 'prose') return { changes, checks: [...passed, ...TEXT_CHECKS] }
  const elision = !passed.includes(OWN_FIX) && (await checkElision(draft, newText, finding, run.signal))
  if (elision) return elision

  const { rule, here } = matchesBehind(finding, draft, (await run.analyse(draft.file, draft.text)).analysis)
  const matchesIn = ({ analysis }: Analysed) => analysis.matches.filter((match) => match.rule === rule?.id).length
  const {
    before,
    after,
    rejection: fault,
  } = await analyseChange(run, draft, change, (before, after) => {
    // With several places, a match that remains is most likely one that the edit overlooked.
    const stillMatches =
      rule &&
      (rule.certain || places > 1) &&
      draft.file.path === finding.file &&
      matchesIn(after) > matchesIn(before) - here.length
    return (
      checkAnalysis(before, after) ??
      (stillMatches ? { gate: 'analyser', reason: `The rule ${rule.id} still matches after it.` } : null)
    )
  })
  return fault ?? { changes, checks: [...passed, ...TEXT_CHECKS, ...analysisChecks(before, after)] }
}

function staysWithinShown({ text, shown }: SourceFile, { splices }: Change): boolean {
  const spans = shown && spansOf(text, shown)
  return !spans || splices.every((splice) => spans.some(({ from, to }) => from <= splice.from && splice.to <= to))
}

/** A model that is guessing favours a position, so it cannot choose the edit in both. */
async function judgeBothWays(
  run: AskingRun,
  view: View,
  finding: Finding,
  { before, after }: Parts,
): Promise<Rejection | null> {
  const { file } = view.draft(finding.file)
  const orders = [
    { versions: { A: before, B: after }, edit: 'B' },
    { versions: { A: after, B: before }, edit: 'A' },
  ]
  for (const { versions, edit } of orders) {
    const outcome = await run.client.ask(view, judgeQuestion(finding, file, versions))
    if (!outcome.ok) return rejectionFor(outcome.failure, 'judge', 'It could not be judged. ')
    if (outcome.answer.better !== edit) {
      const reason = `It was not preferred to the original. The judge, who knew it as version ${edit}, said: ${outcome.answer.reason}`
      return { gate: 'judge', reason }
    }
  }
  return null
}
