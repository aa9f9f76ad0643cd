import { type Edit, revisedText } from '../../shared/edit'
import { byTier, type Finding } from '../../shared/finding'
import { editFor, findingsThatAre, verificationOf } from '../../shared/state'
import { readableDiff } from '../editing/excerpts'
import type { Journal } from '../journal'
import { blameQuestion, recheckQuestion } from '../prompts/recheck'
import { together } from './asker'
import { isSameProblem } from './duplicates'
import type { AskingRun } from './run'
import { touchesEdit } from './scope'
import { draftIn, type View, type Views } from './view'

/** An earlier edit that must be repaired, or else taken back. */
export interface Fault {
  readonly edit: Edit
  /** What a repair has to fix. */
  readonly finding: Finding
  readonly reason: string
}

export function diffOf(view: View, edit: Edit): string {
  const { file } = draftIn(view, edit.file)
  return readableDiff(file.path, file.text, revisedText(file, [edit]))
}

/** Asks of each fix in the view whether it worked. */
export async function recheckFixes({ journal, asker }: AskingRun, views: Views): Promise<Fault[]> {
  const fixes = findingsThatAre(journal.state, 'confirmed').flatMap((finding) => {
    const edit = editFor(journal.state, finding)
    // An edit is looked at again only while it is new, and the gates have seen a certain rule's match go.
    return edit?.pass === views.pass - 1 && finding.tier !== 'NIT' && !finding.rule?.certain ? { finding, edit } : []
  })
  const faults = await together(
    fixes.map(async ({ finding, edit }) => {
      const view = views.showing(finding)
      const reply = await asker.ask(view, recheckQuestion(finding, diffOf(view, edit)))
      if (reply.ok) {
        return reply.answer.fixed ? [] : { edit, finding, reason: `It did not fix the problem. ${reply.answer.reason}` }
      }
      journal.emit({ type: 'incomplete', reason: `The fix for "${finding.title}" was not rechecked. ${reply.failure}` })
      return []
    }),
  )
  return faults.flat()
}

/** Sorts a later pass's confirmed findings: a fix that failed, harm that an edit did, or a problem missed before. */
export async function traceToEdits(run: AskingRun, views: Views): Promise<Fault[]> {
  const { journal } = run
  const confirmed = findingsThatAre(journal.state, 'confirmed')
  const faults = await together(
    confirmed
      .filter(({ pass }) => pass === views.pass)
      .map(async (finding) => {
        const isGrave = finding.tier !== 'NIT'
        const fixed = confirmed.find((old) => editFor(journal.state, old) && isSameProblem(old, finding))
        const failedFix = fixed && editFor(journal.state, fixed)
        if (failedFix && byTier(finding, fixed) >= 0) {
          const reason = `Already reported in pass ${fixed.pass}.`
          journal.emit({ type: 'set-aside', finding: finding.id, aside: { kind: 'repeat', reason } })
          const stillThere = isGrave && verificationOf(finding) === 'upheld'
          return stillThere
            ? { edit: failedFix, finding: fixed, reason: `The problem is still there. ${finding.description}` }
            : []
        }
        const edit = await culpritOf(run, views.showing(finding), finding)
        if (!edit) return []
        journal.emit({ type: 'blamed', finding: finding.id, edit: edit.id })
        return isGrave ? { edit, finding, reason: `It caused a new problem: ${finding.title}` } : []
      }),
  )
  return faults.flat()
}

async function culpritOf({ asker, journal }: AskingRun, view: View, finding: Finding): Promise<Edit | undefined> {
  const { file, edits } = draftIn(view, finding.file)
  if (edits.length === 0) return undefined
  const { lines } = finding
  const atItsLines = edits.find((edit) => lines && touchesEdit(file, [edit], lines))
  if (finding.tier === 'NIT') return atItsLines

  const diffs = edits.map((edit) => diffOf(view, edit))
  const reply = await asker.ask(view, blameQuestion(finding, diffs))
  if (reply.ok) return edits[reply.answer.edit - 1]
  if (atItsLines) {
    const reason = `"${finding.title}" is put down to an edit, but may be in the code as submitted. ${reply.failure}`
    journal.emit({ type: 'incomplete', reason })
  }
  return atItsLines
}

/** For a pass that was cut off before its findings were traced: an edit under suspicion is not kept. */
export function revertSuspects(journal: Journal): void {
  const { passes, plan } = journal.state
  const last = passes.at(-1)
  if (!last || last.stages.revise) return
  for (const { id, pass, tier, title, file: path, lines, causedBy } of findingsThatAre(journal.state, 'confirmed')) {
    const file = plan?.files.find((candidate) => candidate.path === path)
    if (pass !== last.pass || tier === 'NIT' || !file) continue
    const edit = last.edits.find((edit) =>
      causedBy ? edit.id === causedBy : lines && touchesEdit(file, [edit], lines),
    )
    if (!edit) continue
    journal.emit({ type: 'blamed', finding: id, edit: edit.id })
    journal.emit({ type: 'edit-reverted', edit: edit.id, reason: `It may have caused a new problem: ${title}` })
  }
}
