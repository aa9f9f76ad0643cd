import { countBy } from 'es-toolkit'
import { Check, CircleDashed, X } from 'lucide-react'
import { memo } from 'react'
import { Angle, type Finding } from '../../shared/finding'
import type { Comparison } from '../../shared/recall'
import { type EditMark, marksOf, sinceOf, stanceOf, TIERS } from '../finding/marks'
import { reviewerName } from '../review/wording'
import { Badge } from '../ui/Badge'
import { CodeSpans } from '../ui/CodeSpans'

function Votes({ finding: { votes, standing } }: { finding: Finding }) {
  const awaited = standing.kind === 'verifying' ? Math.max(0, standing.skeptics - votes.length) : 0
  if (!votes.length && !awaited) return null
  const stances = Object.entries(countBy(votes, stanceOf)).map(([stance, amount]) => `${amount} ${stance}`)
  const tally = `Skeptics: ${[...stances, ...(awaited ? [`${awaited} to vote`] : [])].join(', ')}`
  return (
    <span className="votes" role="img" aria-label={tally} title={tally}>
      {votes.map(({ angle, real }) => (real ? <Check key={angle} size={12} /> : <X key={angle} size={12} />))}
      {Angle.options.slice(0, awaited).map((slot) => (
        <CircleDashed key={slot} size={11} />
      ))}
    </span>
  )
}

interface CardProps {
  readonly finding: Finding
  readonly place: string
  readonly edit?: EditMark
  readonly comparison: Comparison | null
  readonly onOpen: (finding: string) => void
}

export const Card = memo(({ finding, place, edit, comparison, onOpen }: CardProps) => (
  <button
    type="button"
    className="card"
    data-finding={finding.id}
    data-standing={finding.standing.kind}
    onClick={() => onOpen(finding.id)}
  >
    <span className="card-marks">
      {[TIERS[finding.tier], ...sinceOf(comparison, finding), ...marksOf(finding, edit)].map((mark) => (
        <Badge key={mark.word} {...mark} />
      ))}
      <Votes finding={finding} />
    </span>
    <span className="card-title">
      <CodeSpans text={finding.title} />
    </span>
    <span className="card-facts label">
      <span className="truncate">{place}</span>{' '}
      <span className="truncate">
        {finding.reports.length > 1
          ? `${finding.reports.length} reports merged`
          : (finding.rule?.id ?? reviewerName(finding.agent))}
      </span>
    </span>
  </button>
))
