import { minBy, xor } from 'es-toolkit'
import { FileText } from 'lucide-react'
import { useCallback, useMemo, useRef, useState } from 'react'
import type { Comparison } from '../../shared/api/triage'
import { coverageOf } from '../../shared/coverage'
import { type Finding, Tier } from '../../shared/finding'
import { describeComparison } from '../../shared/recall'
import type { ReviewState } from '../../shared/state'
import { resolveSelection } from '../board/columns'
import { readingOf } from '../coverage/reading'
import { FindingDetail } from '../finding/FindingDetail'
import { editMarksOf } from '../finding/marks'
import { fileOf, shortPlace } from '../finding/place'
import { whyNoFindings } from '../review/wording'
import { DismissDialog } from '../triage/DismissDialog'
import { Empty } from '../ui/layout'
import { ClosedNote } from './ClosedNote'
import { FilePane } from './FilePane'
import { FindingList } from './FindingList'
import { entriesOf, outlineOf } from './outline'
import type { Note } from './rows'
import { useTriage } from './use-triage'
import './findings.css'

/** A finding, or a file to read by itself. With neither, the worst finding leads. */
export interface Selection {
  readonly finding?: string
  readonly file?: string
}

interface FindingsTabProps {
  readonly review: ReviewState
  readonly comparison: Comparison | null
  readonly selection: Selection
  readonly onSelect: (selection: Selection) => void
}

export function FindingsTab({ review, comparison, selection, onSelect }: FindingsTabProps) {
  const { findings, plan, edits, declinedEdits, writtenEdits, pieces, piecesRead, piecesPartlyRead, leftOut, ending } =
    review
  const list = useRef<HTMLElement>(null)
  const [openFolds, setOpenFolds] = useState<readonly string[]>([])
  const outline = useMemo(() => outlineOf(findings, plan?.files ?? []), [findings, plan])
  const standing = useMemo(() => outline.files.flatMap((file) => file.findings), [outline])
  const lead = selection.file === undefined ? minBy(standing, ({ tier }) => Tier.options.indexOf(tier)) : undefined
  const finding = resolveSelection(review, selection.finding ?? null) ?? lead

  const entries = useMemo(() => entriesOf(outline, openFolds, finding?.id), [outline, openFolds, finding?.id])
  const order = useMemo(() => entries.flatMap((entry) => (entry.kind === 'finding' ? entry.finding : [])), [entries])
  const folded = finding && !standing.includes(finding) ? finding : undefined
  const inCode = useMemo(() => (folded ? [...standing, folded] : standing), [standing, folded])
  const editMarks = useMemo(
    () => editMarksOf({ edits, declinedEdits, writtenEdits }),
    [edits, declinedEdits, writtenEdits],
  )
  const reading = useMemo(() => {
    const coverage = coverageOf({ plan, pieces, piecesRead, piecesPartlyRead, leftOut })
    return new Map(coverage.map((file) => [file.path, readingOf(file, ending !== null)]))
  }, [plan, pieces, piecesRead, piecesPartlyRead, leftOut, ending])

  const onFinding = useCallback((id: string) => onSelect({ finding: id }), [onSelect])
  const onFile = useCallback((file: string) => onSelect({ file }), [onSelect])
  const onFold = useCallback((name: string) => setOpenFolds((open) => xor(open, [name])), [])
  const placeOf = useCallback((one: Finding, withName: boolean) => shortPlace(one, plan, withName), [plan])
  const path = finding?.file ?? selection.file ?? outline.files[0]?.path
  const triage = useTriage({
    review,
    list,
    order,
    finding,
    isChosen: selection.finding !== undefined,
    path,
    onSelect: onFinding,
  })

  const known = fileOf(review, path)
  // A reviewer may name a file that is not under review. Its findings then stand over no code.
  const file = useMemo(() => known ?? { path: path ?? '', text: '', language: '' }, [known, path])
  if (path === undefined) {
    return (
      <Empty icon={FileText} title="No files yet">
        The code appears here once it has been read in.
      </Empty>
    )
  }

  const drawNote = (note: Note) =>
    note.finding === finding && !note.isRepeat ? (
      <div className="note-row">
        <FindingDetail
          review={review}
          finding={finding}
          editMark={editMarks.get(finding.id)}
          actions={triage.actions}
        />
      </div>
    ) : (
      <ClosedNote finding={note.finding} isRepeat={note.isRepeat} onOpen={triage.select} />
    )

  return (
    <div className="list-and-code findings-tab">
      <div className="list-pane">
        {comparison && <p className="list-note small">{describeComparison(comparison)}</p>}
        {!standing.length && <p className="list-note small muted">{whyNoFindings(review)}</p>}
        <FindingList
          ref={list}
          entries={entries}
          current={finding ? `finding ${finding.id}` : `file ${path}`}
          editMarks={editMarks}
          reading={reading}
          comparison={comparison}
          placeOf={placeOf}
          onFinding={triage.select}
          onFile={onFile}
          onFold={onFold}
        />
      </div>
      <FilePane
        key={path}
        file={file}
        findings={inCode}
        selected={finding?.id}
        selection={selection}
        drawNote={drawNote}
      />
      {triage.dismissing && (
        <DismissDialog
          review={review}
          finding={triage.dismissing}
          onDismiss={triage.confirmDismissal}
          onCancel={triage.cancelDismissal}
        />
      )}
    </div>
  )
}
