import { upperFirst } from 'es-toolkit'
import { Check } from 'lucide-react'
import type { Ref } from 'react'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { lookedFor } from '../../shared/words'
import { reviewerName } from '../review/wording'
import { anyEditFor } from '../revision/edits'
import { Badge } from '../ui/Badge'
import { CodeSpans } from '../ui/CodeSpans'
import { Section } from '../ui/layout'
import { Paged } from '../ui/Paged'
import { ANGLES, stanceOf, TIERS } from './marks'
import { Reproduction } from './Reproduction'

interface EvidenceProps {
  readonly review: ReviewState
  readonly finding: Finding
}

function Skeptics({ finding: { votes } }: { finding: Finding }) {
  if (!votes.length) return null
  return (
    <Section title="Skeptics">
      {votes.map((vote) => (
        <div key={vote.angle} className="testimony">
          <h3 className="row small">
            <Badge word={upperFirst(stanceOf(vote))} tone={vote.real ? 'accent' : 'neutral'} />
            <span className="grow">{ANGLES[vote.angle]}</span>
            <span className="label">{upperFirst(vote.confidence)} confidence</span>
          </h3>
          <p className="prose muted">
            <CodeSpans text={vote.reason} />
          </p>
        </div>
      ))}
    </Section>
  )
}

function Reports({ finding }: { finding: Finding }) {
  const { reports } = finding
  return (
    <Section title={reports.length > 1 ? `Merged from ${reports.length} reports` : 'Reported by'}>
      <Paged label="Reports" items={reports} pageSize={10}>
        {({ id, agent, pass, file, tier, title, description, rule }) => (
          <li key={id} className="testimony">
            <h3 className="row small">
              <Badge {...TIERS[tier]} />
              <span className="grow">
                {reviewerName(agent)}
                {rule && ` (${rule.id})`}, pass {pass}
                {file !== finding.file && `, in ${file}`}
              </span>
            </h3>
            {(title !== finding.title || description !== finding.description) && (
              <p className="prose muted">
                <CodeSpans text={`${title}\n${description}`} />
              </p>
            )}
          </li>
        )}
      </Paged>
    </Section>
  )
}

function EditChecks({ review, finding }: EvidenceProps) {
  const edit = anyEditFor(review, finding)
  const rejections = new Set(finding.rejections.map(({ reason }) => reason))
  return (
    <>
      {edit && edit.checks.length > 0 && (
        <Section title="Checks that the fix passed">
          <ul className="small">
            {edit.checks.map((check) => (
              <li key={check} className="row">
                <Check size={12} className="toned" data-tone="success" />
                {check}
              </li>
            ))}
          </ul>
        </Section>
      )}
      {rejections.size > 0 && (
        <Section title="Edits that failed their checks">
          <ul className="bullets prose small">
            {[...rejections].map((reason) => (
              <li key={reason}>
                <CodeSpans text={reason} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  )
}

/** Why a finding may be believed, strongest first. */
export function Evidence({ ref, review, finding }: EvidenceProps & { ref: Ref<HTMLElement> }) {
  return (
    <section ref={ref} className="note-part evidence" aria-label="Evidence">
      <Reproduction review={review} finding={finding} />
      <Skeptics finding={finding} />
      {finding.consulted && finding.consulted.length > 0 && (
        <Section title="Consulted">
          <ul className="bullets prose small">
            {finding.consulted.map(({ kind, target }) => (
              <li key={`${kind} ${target}`}>
                {upperFirst(lookedFor(kind))} <code>{target}</code>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Reports finding={finding} />
      <EditChecks review={review} finding={finding} />
    </section>
  )
}
