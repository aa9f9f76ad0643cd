import { Inbox } from 'lucide-react'
import { type KeyboardEvent, memo, useRef } from 'react'
import type { Comparison } from '../../shared/api/triage'
import type { Finding } from '../../shared/finding'
import type { Plan } from '../../shared/source'
import type { EditMark } from '../finding/marks'
import { shortPlace } from '../finding/place'
import { Empty } from '../ui/layout'
import { BoardColumn, EarlierColumn } from './BoardColumn'
import { Card } from './Card'
import type { Column } from './columns'
import { useCardMotion } from './use-card-motion'

/** Nothing here changes with a token, so the board rests while a model writes. */
interface BoardProps {
  readonly columns: readonly Column[]
  readonly plan: Plan | null
  readonly hasEnded: boolean
  /** What to say if there is no column. */
  readonly whyEmpty: string
  readonly editMarks: ReadonlyMap<string, EditMark>
  readonly comparison: Comparison | null
  readonly onOpen: (finding: string) => void
}

/** Up and down stay in the order of reading; left and right go to the top of the next column. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { key, target, currentTarget } = event
  if (!key.startsWith('Arrow') || event.metaKey || event.ctrlKey || event.altKey) return
  const columns = [...currentTarget.children]
    .map((column) => [...column.querySelectorAll<HTMLElement>('[data-finding]')])
    .filter((cards) => cards.length)
  const isFrom = (card: HTMLElement) => card === target
  const at = columns.findIndex((cards) => cards.some(isFrom))
  if (at < 0) return
  event.preventDefault()
  const step = key === 'ArrowUp' || key === 'ArrowLeft' ? -1 : 1
  const cards = columns.flat()
  const next =
    key === 'ArrowUp' || key === 'ArrowDown' ? cards[cards.findIndex(isFrom) + step] : columns[at + step]?.[0]
  next?.focus()
}

export const Board = memo((props: BoardProps) => {
  const { columns, plan, hasEnded, editMarks, comparison, onOpen } = props
  const ref = useRef<HTMLElement>(null)
  useCardMotion(ref, columns.map(({ cards, nits }) => [...cards, ...nits].map(({ id }) => id)).join('|'))

  const withName = plan?.files.length !== 1 || plan.files[0]?.status !== undefined
  const cardFor = (finding: Finding) => (
    <Card
      key={finding.id}
      finding={finding}
      place={shortPlace(finding, plan, withName)}
      edit={editMarks.get(finding.id)}
      comparison={comparison}
      onOpen={onOpen}
    />
  )

  return (
    <section ref={ref} className="board" aria-label="Findings board" data-ended={hasEnded} onKeyDown={moveFocus}>
      {columns.map((column) => (
        <BoardColumn key={column.name} column={column} hasEnded={hasEnded} cardFor={cardFor} />
      ))}
      {!columns.length && (
        <Empty icon={Inbox} title="No findings">
          {props.whyEmpty}
        </Empty>
      )}
      {comparison && (
        <>
          <EarlierColumn name="Fixed" mark={{ word: 'Fixed', tone: 'success' }} gone={comparison.fixed} />
          <EarlierColumn
            name="Not checked again"
            mark={{ word: 'Unknown', tone: 'warning' }}
            gone={comparison.unchecked}
          />
        </>
      )}
    </section>
  )
})
