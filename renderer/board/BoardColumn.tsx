import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Comparison } from '../../shared/api/triage'
import type { Finding } from '../../shared/finding'
import { count } from '../../shared/words'
import { Badge } from '../ui/Badge'
import { CodeSpans } from '../ui/CodeSpans'
import type { Mark } from '../ui/tone'
import { usePage } from '../ui/use-page'
import type { Column } from './columns'

interface CardsProps {
  readonly cardFor: (finding: Finding) => ReactNode
}

function Cards({ name, findings, cardFor }: CardsProps & { name: string; findings: readonly Finding[] }) {
  const [page, pager] = usePage(findings, name)
  return (
    <>
      {pager}
      <div className="cards">{page.map(cardFor)}</div>
    </>
  )
}

function Frame({ name, total, grow, children }: { name: string; total: number; grow?: number; children: ReactNode }) {
  return (
    <section className="column" aria-label={name} style={{ flexGrow: grow }}>
      <h2 className="row small">
        {name} <span className="label">{total}</span>
      </h2>
      {children}
    </section>
  )
}

export function BoardColumn({ column, hasEnded, ...rest }: CardsProps & { column: Column; hasEnded: boolean }) {
  const { name, cards, nits } = column
  const [isOpen, setOpen] = useState(false)
  const Chevron = isOpen ? ChevronDown : ChevronRight
  return (
    <Frame
      name={name}
      total={cards.length + nits.length}
      grow={hasEnded ? Math.min(3, Math.ceil(cards.length / 4) || 1) : undefined}
    >
      {cards.length > 0 && <Cards name={name} findings={cards} {...rest} />}
      {nits.length > 0 && (
        <button type="button" className="row small muted" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Chevron size={13} />
          {count(nits.length, 'nit')}
        </button>
      )}
      {nits.length > 0 && isOpen && <Cards name={`${name} nits`} findings={nits} {...rest} />}
    </Frame>
  )
}

/** Findings of the earlier review, which this one does not hold. */
export function EarlierColumn({ name, mark, gone }: { name: string; mark: Mark; gone: Comparison['fixed'] }) {
  const [page, pager] = usePage([...gone.entries()], name)
  if (!gone.length) return null
  return (
    <Frame name={name} total={gone.length}>
      {pager}
      <ul className="cards">
        {page.map(([position, { title, file }]) => (
          <li key={position} className="card earlier">
            <span className="card-marks">
              <Badge {...mark} />
            </span>
            <span className="card-title">
              <CodeSpans text={title} />
            </span>
            <span className="label truncate">{file}</span>
          </li>
        ))}
      </ul>
    </Frame>
  )
}
