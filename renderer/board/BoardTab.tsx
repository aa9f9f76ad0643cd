import { confirmedFindings } from '../../shared/state'
import { Reviewers } from '../activity/Reviewers'
import { CodeView } from '../code/CodeView'
import { FindingDetail } from '../finding/FindingDetail'
import { TIERS } from '../finding/marks'
import { Board, type BoardProps } from './Board'
import { resolveSelection } from './columns'
import './board.css'

export function BoardTab({ review, selected, onSelect }: BoardProps) {
  const finding = resolveSelection(review, selected) ?? (review.ending ? confirmedFindings(review)[0] : undefined)
  const files = review.plan?.files ?? []
  const file = files.find(({ path }) => path === finding?.file) ?? files[0]
  return (
    <div className="board-tab">
      <Board review={review} selected={finding?.id ?? null} onSelect={onSelect} />
      {file ? <CodeView file={file} marked={finding?.lines} tone={finding && TIERS[finding.tier].tone} /> : <div />}
      <div className="inspector">
        {finding ? <FindingDetail key={finding.id} review={review} finding={finding} /> : <Reviewers review={review} />}
      </div>
    </div>
  )
}
