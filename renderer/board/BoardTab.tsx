import { useMemo, useRef } from 'react'
import { describeComparison } from '../../shared/recall'
import type { ReviewState } from '../../shared/state'
import { Reviewers } from '../activity/Reviewers'
import { FindingDetail } from '../finding/FindingDetail'
import { editMarksOf } from '../finding/marks'
import { subjectOf } from '../review/wording'
import { DismissDialog } from '../triage/DismissDialog'
import { Board } from './Board'
import { columnsOf, type Filter, resolveSelection } from './columns'
import { Filters } from './Filters'
import { SourcePane } from './SourcePane'
import { useComparison } from './use-comparison'
import { useTriage } from './use-triage'
import './board.css'

interface BoardTabProps {
  readonly review: ReviewState
  readonly selected: string | null
  readonly onSelect: (finding: string | null) => void
  readonly filter: Filter
  readonly onFilter: (filter: Filter) => void
}

function whyEmpty(review: ReviewState): string {
  const { findings, ending, incomplete } = review
  if (Object.keys(findings).length) return 'None passes these filters.'
  return ending?.kind === 'done' && !incomplete.length
    ? 'The reviewers reported nothing.'
    : `This review is incomplete, so the ${subjectOf(review)} may not be clean.`
}

export function BoardTab({ review, selected, onSelect, filter, onFilter }: BoardTabProps) {
  const { findings, plan, edits, declinedEdits, writtenEdits } = review
  const hasEnded = review.ending !== null
  // While it runs the filters keep their place, so that the first finding does not move the board.
  const showsFilters = !hasEnded || Object.keys(findings).length > 0
  const hasManyFiles = (plan?.files.length ?? 0) > 1
  const board = useRef<HTMLElement>(null)
  const columns = useMemo(() => columnsOf(findings, filter, hasEnded), [findings, filter, hasEnded])
  const order = useMemo(() => columns.flatMap(({ cards, nits }) => [...cards, ...nits]), [columns])
  const editMarks = useMemo(
    () => editMarksOf({ edits, declinedEdits, writtenEdits }),
    [edits, declinedEdits, writtenEdits],
  )
  const comparison = useComparison(review)

  const chosen = resolveSelection(review, selected)
  const lead = hasEnded ? columns.find(({ counts, cards }) => counts && cards.length > 0)?.cards[0] : undefined
  const finding = chosen && order.includes(chosen) ? chosen : lead
  const triage = useTriage({ review, board, order, finding, onSelect })

  return (
    <div className="board-tab">
      <div className="tool-bar">
        {showsFilters && (
          <Filters findings={findings} hasManyFiles={hasManyFiles} filter={filter} onChange={onFilter} />
        )}
        {comparison && <p className="grow small comparison">{describeComparison(comparison)}</p>}
      </div>
      <Board
        ref={board}
        columns={columns}
        plan={plan}
        hasEnded={hasEnded}
        whyEmpty={whyEmpty(review)}
        editMarks={editMarks}
        comparison={comparison}
        selected={finding?.id ?? null}
        onSelect={triage.select}
      />
      <SourcePane files={plan?.files ?? []} finding={finding} filteredTo={filter.file} />
      <div className="inspector">
        {finding ? (
          <FindingDetail
            key={finding.id}
            review={review}
            finding={finding}
            editMark={editMarks.get(finding.id)}
            actions={triage.actions}
          />
        ) : (
          <Reviewers review={review} />
        )}
      </div>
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
