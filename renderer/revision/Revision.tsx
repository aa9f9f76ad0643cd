import { Copy, FileDiff } from 'lucide-react'
import { useMemo } from 'react'
import { type Edit, revisedText, splicesOf } from '../../shared/edit'
import type { SourceFile } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { DiffView } from '../code/DiffView'
import { LayoutChoice, useLayout } from '../code/LayoutChoice'
import { fileOf } from '../finding/place'
import { Button } from '../ui/Button'
import { Empty } from '../ui/layout'
import { useKeys } from '../ui/use-keys'
import { ApplyBar } from './ApplyBar'
import { EditList } from './EditList'
import { allEdits, copyCode, isComplete, startOf } from './edits'
import './revision.css'

/** The line of the revised text at which this edit, one of `edits`, starts. */
function revisedLine(file: SourceFile, edits: readonly Edit[], edit: Edit): number {
  const start = startOf(edit)
  const splices = splicesOf(edits, file.path).filter(({ to }) => to <= start)
  return revisedText({ ...file, text: file.text.slice(0, start) }, [{ ...edit, splices }]).split('\n').length
}

function FileRevision({ review, file, edit }: { review: ReviewState; file: SourceFile; edit: Edit }) {
  const { layout } = useLayout()
  const isAccepted = review.edits.includes(edit)
  const { revised, line } = useMemo(() => {
    const shown = isAccepted ? review.edits : [edit]
    return { revised: revisedText(file, shown), line: revisedLine(file, shown, edit) }
  }, [file, edit, isAccepted, review.edits])
  useKeys({ c: () => copyCode(review, file.path) })

  return (
    <section className="code-pane" aria-label={`Revision of ${file.path}`}>
      <header className="tool-bar">
        <span className="grow truncate small muted">{file.path}</span>
        <LayoutChoice />
        {isComplete(file) && (
          <Button
            icon={Copy}
            title="Copy the file with its accepted edits (C)"
            onClick={() => copyCode(review, file.path)}
          >
            Copy code
          </Button>
        )}
      </header>
      {!isAccepted && (
        <p className="tool-bar small declined">
          You rejected this edit. It is shown alone, and is in no copy or patch.
        </p>
      )}
      <DiffView file={file} revised={revised} layout={layout} line={line} />
    </section>
  )
}

interface RevisionProps {
  readonly review: ReviewState
  readonly selected: string | null
  readonly onSelect: (edit: string) => void
}

export function Revision({ review, selected, onSelect }: RevisionProps) {
  const { edits, declinedEdits, ending } = review
  const all = useMemo(() => allEdits({ edits, declinedEdits }), [edits, declinedEdits])
  const edit = all.find(({ id }) => id === selected) ?? all[0]
  const file = fileOf(review, edit?.file)
  if (!edit || !file) {
    return (
      <Empty icon={FileDiff} title={ending ? 'No edits' : 'No edits yet'}>
        {ending
          ? 'The code is as you submitted it.'
          : 'Findings that the skeptics uphold get a small edit, shown here once it passes its checks.'}
      </Empty>
    )
  }
  return (
    <div className="revision">
      <ApplyBar review={review} />
      <div className="list-and-code">
        <EditList review={review} edits={all} selected={edit} onSelect={onSelect} />
        <FileRevision review={review} file={file} edit={edit} />
      </div>
    </div>
  )
}
