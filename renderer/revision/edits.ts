import { type Edit, revisedText } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { editFor, type ReviewState, writableEdits } from '../../shared/state'
import { showProblem } from '../app/actions'
import { host } from '../app/host'
import { fileOf } from '../finding/place'
import { takeAway } from '../triage/dependants'
import { carryOut, copy } from '../triage/receipt'

export const startOf = ({ splices }: Edit): number => Math.min(...splices.map(({ from }) => from))

/** Accepted or not, in an order that choosing does not change. */
export const allEdits = ({ edits, declinedEdits }: Pick<ReviewState, 'edits' | 'declinedEdits'>): Edit[] =>
  [...edits, ...declinedEdits].sort(
    (a, b) => a.file.localeCompare(b.file) || startOf(a) - startOf(b) || a.id.localeCompare(b.id),
  )

export const anyEditFor = (review: ReviewState, finding: Finding): Edit | undefined =>
  editFor(review, finding) ?? review.declinedEdits.find((edit) => edit.findings.includes(finding.id))

export function chooseEdit(review: ReviewState, edit: Edit, accepted: boolean): Promise<boolean> {
  const call = host.chooseEdit({ review: review.id, edit: edit.id, accepted })
  return accepted ? carryOut(call) : takeAway(review, call, { undo: () => chooseEdit(review, edit, true) })
}

/** How the user's files differ from the edits that are accepted now. */
export function diskState(review: ReviewState) {
  const { plan, edits, writtenEdits } = review
  const wanted = new Set(writableEdits(review).map(({ id }) => id))
  const kept = writtenEdits.filter(({ id }) => wanted.has(id)).length
  const [missing, unwanted] = [wanted.size - kept, writtenEdits.length - kept]
  return {
    hasFiles: plan?.files.some(({ disk }) => disk) ?? false,
    missing,
    unwanted,
    isBehind: missing + unwanted > 0,
    patchOnly: edits.length - wanted.size,
  }
}

export async function applyEdits(review: ReviewState): Promise<void> {
  const { hasFiles, isBehind } = diskState(review)
  if (!hasFiles) showProblem('This code was not read from files that can be edited. Copy the code, or save a patch.')
  else if (isBehind) {
    // Undoing takes out every edit, which after a second apply is more than this step did.
    const undo = review.writtenEdits.length ? undefined : () => takeOutEdits(review)
    await carryOut(host.applyEdits({ review: review.id }), { text: 'Your files were updated.', undo })
  }
}

const takeOutEdits = ({ id }: ReviewState) =>
  carryOut(host.undoApply({ review: id }), { text: 'Your files are as they were.' })

export async function undoApply(review: ReviewState): Promise<void> {
  if (review.writtenEdits.length) await takeOutEdits(review)
}

/** A bare diff holds only its hunks, so there is no whole file to copy. */
export const isComplete = ({ change, shown }: SourceFile): boolean => !(change && shown)

export async function copyCode(review: ReviewState, path: string | undefined): Promise<void> {
  const file = fileOf(review, path) ?? review.plan?.files[0]
  if (!file) return
  if (isComplete(file)) await copy(revisedText(file, review.edits), file.path)
  else showProblem(`Only a diff of ${file.path} was reviewed. Save a patch instead.`)
}
