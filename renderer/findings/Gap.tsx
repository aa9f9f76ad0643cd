import { ArrowDownFromLine, ArrowUpFromLine } from 'lucide-react'
import { count } from '../../shared/words'
import { IconButton } from '../ui/Button'
import type { Span } from './rows'

const STEP = 20

interface GapProps {
  readonly span: Span
  /** How many lines the file's diff has. */
  readonly total: number
  /** Absent for lines that are not there to be shown. */
  readonly onOpen?: (span: Span) => void
}

/** Stands for lines that are folded away. */
export function Gap({ span, total, onOpen }: GapProps) {
  const { first, last } = span
  const length = last - first + 1
  if (!onOpen) return <p className="code-divider">{count(length, 'line')} not under review</p>
  return (
    <div className="code-divider gap">
      <span className="gap-steps">
        {length > STEP && first > 0 && (
          <IconButton
            icon={ArrowDownFromLine}
            label={`Show the next ${STEP} lines`}
            onClick={() => onOpen({ first, last: first + STEP - 1 })}
          />
        )}
        {length > STEP && last < total - 1 && (
          <IconButton
            icon={ArrowUpFromLine}
            label={`Show the previous ${STEP} lines`}
            onClick={() => onOpen({ first: last - STEP + 1, last })}
          />
        )}
      </span>
      <button type="button" className="grow" onClick={() => onOpen(span)}>
        Show {count(length, 'unchanged line')}
      </button>
    </div>
  )
}
