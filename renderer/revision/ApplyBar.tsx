import { Download, FileCheck, Undo2 } from 'lucide-react'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { saveExport } from '../triage/exports'
import { Button } from '../ui/Button'
import { applyEdits, diskState, undoApply } from './edits'

function describe(review: ReviewState): string {
  const { edits, declinedEdits, writtenEdits, ending } = review
  const { hasFiles, missing, unwanted, isBehind, patchOnly } = diskState(review)
  if (!ending) return `${count(edits.length, 'edit')} so far. You can choose among them when the review ends.`
  const chosen = `${edits.length} of ${count(edits.length + declinedEdits.length, 'edit')} accepted.`
  if (!hasFiles) return chosen
  const rest = patchOnly ? ` ${count(patchOnly, 'edit')} can only be saved as a patch.` : ''
  if (!writtenEdits.length) return `${chosen} Your files are untouched.${rest}`
  if (!isBehind) return `${chosen} Applied to your files.${rest}`
  const due = [missing && `${count(missing, 'edit')} to add`, unwanted && `${count(unwanted, 'edit')} to take out`]
  return `Your files are behind your choices: ${due.filter(Boolean).join(', ')}.${rest}`
}

export function ApplyBar({ review }: { review: ReviewState }) {
  const { ending, edits, writtenEdits } = review
  const { hasFiles, isBehind } = diskState(review)
  const isWritten = writtenEdits.length > 0
  return (
    <div className="tool-bar">
      <p className="grow small toned" data-tone={isWritten && isBehind ? 'warning' : 'neutral'} aria-live="polite">
        {describe(review)}
      </p>
      <Button icon={Download} disabled={!ending || !edits.length} onClick={() => saveExport(review, 'patch')}>
        Save patch…
      </Button>
      {isWritten && (
        <Button icon={Undo2} onClick={() => undoApply(review)}>
          Undo apply
        </Button>
      )}
      {hasFiles && (
        <Button variant="primary" icon={FileCheck} disabled={!ending || !isBehind} onClick={() => applyEdits(review)}>
          Apply to files
        </Button>
      )}
    </div>
  )
}
