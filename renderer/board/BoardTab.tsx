import { useMemo } from 'react'
import type { Comparison } from '../../shared/api/triage'
import { describeComparison } from '../../shared/recall'
import type { ReviewState } from '../../shared/state'
import { Reviewers } from '../activity/Reviewers'
import { editMarksOf } from '../finding/marks'
import { whyNoFindings } from '../review/wording'
import { Board } from './Board'
import { columnsOf, type Filter } from './columns'
import { Filters } from './Filters'
import './board.css'

interface BoardTabProps {
  readonly review: ReviewState
  readonly comparison: Comparison | null
  readonly onOpen: (finding: string) => void
  readonly filter: Filter
  readonly onFilter: (filter: Filter) => void
}

export function BoardTab({ review, comparison, onOpen, filter, onFilter }: BoardTabProps) {
  const { findings, plan, edits, declinedEdits, writtenEdits } = review
  const hasEnded = review.ending !== null
  const hasFindings = Object.keys(findings).length > 0
  const hasManyFiles = (plan?.files.length ?? 0) > 1
  const columns = useMemo(() => columnsOf(findings, filter, hasEnded), [findings, filter, hasEnded])
  const editMarks = useMemo(
    () => editMarksOf({ edits, declinedEdits, writtenEdits }),
    [edits, declinedEdits, writtenEdits],
  )

  return (
    <div className="board-tab">
      <div className="tool-bar">
        {/* While it runs the filters keep their place, so that the first finding does not move the board. */}
        {(!hasEnded || hasFindings) && (
          <Filters findings={findings} hasManyFiles={hasManyFiles} filter={filter} onChange={onFilter} />
        )}
        {comparison && <p className="grow small comparison">{describeComparison(comparison)}</p>}
      </div>
      <Board
        columns={columns}
        plan={plan}
        hasEnded={hasEnded}
        whyEmpty={hasFindings ? 'None passes these filters.' : whyNoFindings(review)}
        editMarks={editMarks}
        comparison={comparison}
        onOpen={onOpen}
      />
      <Reviewers review={review} />
    </div>
  )
}
