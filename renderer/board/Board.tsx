import { Inbox } from 'lucide-react'
import { useRef } from 'react'
import type { Finding } from '../../shared/finding'
import { editFor, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Empty, Fold } from '../ui/layout'
import { Card } from './Card'
import { columnsOf } from './columns'
import { useCardMotion } from './use-card-motion'

export interface BoardProps {
  readonly review: ReviewState
  readonly selected: string | null
  readonly onSelect: (finding: string | null) => void
}

export function Board({ review, selected, onSelect }: BoardProps) {
  const board = useRef<HTMLElement>(null)
  useCardMotion(board, review.findings)
  const columns = columnsOf(review)

  const cardsOf = (findings: readonly Finding[]) => (
    <div className="cards">
      {findings.map((finding) => (
        <Card
          key={finding.id}
          finding={finding}
          isFixed={editFor(review, finding) !== undefined}
          isSelected={finding.id === selected}
          onSelect={onSelect}
        />
      ))}
    </div>
  )

  return (
    <section ref={board} className="board" aria-label="Findings board" data-ended={review.ending !== null}>
      {columns.map(({ name, cards, nits }) => (
        <section
          key={name}
          className="column"
          aria-label={name}
          style={review.ending ? { flexGrow: Math.min(3, cards.length || 1) } : undefined}
        >
          <h2 className="row small">
            {name} <span className="label">{cards.length + nits.length}</span>
          </h2>
          {cards.length > 0 && cardsOf(cards)}
          {nits.length > 0 && (
            <Fold summary={<span className="small muted">{count(nits.length, 'nit')}</span>}>{cardsOf(nits)}</Fold>
          )}
        </section>
      ))}
      {!columns.length && (
        <Empty icon={Inbox} title="No findings">
          {review.ending?.kind === 'done' && !review.incomplete.length
            ? 'The reviewers reported nothing.'
            : 'This review is incomplete, so that does not mean the code is clean.'}
        </Empty>
      )}
    </section>
  )
}
