import { countBy } from 'es-toolkit'
import { byTier } from '../../shared/finding'
import type { PassState, ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { columnOf } from '../board/columns'
import { TIERS } from '../finding/marks'
import { Badge } from '../ui/Badge'
import { CodeSpans } from '../ui/CodeSpans'
import { Facts } from '../ui/Facts'
import { Notice } from '../ui/Notice'
import { usePage } from '../ui/use-page'

interface PassSummaryProps {
  readonly review: ReviewState
  readonly pass: PassState
  readonly onOpen: (finding: string) => void
}

export function PassSummary({ review, pass: { pass, edits }, onOpen }: PassSummaryProps) {
  const reports = Object.values(review.findings).filter((finding) => finding.pass === pass)
  const findings = reports.filter(({ standing }) => standing.kind !== 'duplicate').sort(byTier)
  const [page, pager] = usePage(findings, `pass ${pass}`)
  const fates = Object.entries(countBy(findings, columnOf)).map(([fate, amount]) => `${amount} ${fate.toLowerCase()}`)
  const made = edits.filter((edit) => edit.pass === pass).length
  const lost = review.takenBack.filter((one) => one.edit.pass === pass && one.pass > pass).length
  const takenBack = review.takenBack.filter((one) => one.pass === pass)
  return (
    <section className="section" aria-label={`What pass ${pass} found`}>
      <h2>Pass {pass}</h2>
      <Facts
        facts={[
          count(reports.length, 'report'),
          ...fates,
          count(made, 'edit') + (lost ? `, ${lost} taken back later` : ''),
        ]}
      />
      {takenBack.map(({ edit, reason }) => (
        <Notice key={edit.id} tone="warning">
          <CodeSpans text={`The edit of pass ${edit.pass} to ${edit.file} was taken back. ${reason}`} />
        </Notice>
      ))}
      {page.map((finding) => (
        <button key={finding.id} type="button" className="card" onClick={() => onOpen(finding.id)}>
          <span className="card-marks">
            <Badge {...TIERS[finding.tier]} />
            <Badge word={columnOf(finding)} tone="neutral" />
          </span>
          <span className="card-title">
            <CodeSpans text={finding.title} />
          </span>
        </button>
      ))}
      {pager}
    </section>
  )
}
