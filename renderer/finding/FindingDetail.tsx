import { upperFirst } from 'es-toolkit'
import { type Finding, otherPlacesOf } from '../../shared/finding'
import { type ReviewState, verificationOf } from '../../shared/state'
import { count, LOOKED_FOR } from '../../shared/words'
import { reviewerName } from '../review/wording'
import { anyEditFor } from '../revision/edits'
import type { FindingAction } from '../triage/finding-actions'
import { Badge } from '../ui/Badge'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { Section } from '../ui/layout'
import { Notice } from '../ui/Notice'
import { EditDetail } from './EditDetail'
import { ANGLES, type EditMark, marksOf, TIERS } from './marks'
import { fileOf, whereIs } from './place'
import { Reproduction } from './Reproduction'
import './finding.css'

function reasonFor(finding: Finding): string | null {
  const { standing, reports } = finding
  if (standing.kind === 'aside') return standing.aside.reason
  const rule = reports.find((report) => report.rule?.certain)?.rule
  if (rule && verificationOf(finding) === 'rule') {
    return `Found by the rule ${rule.id}. Its harm is certain, so no skeptic was asked.`
  }
  return 'verification' in standing && standing.verification.kind === 'unverified' ? standing.verification.reason : null
}

interface FindingDetailProps {
  readonly review: ReviewState
  readonly finding: Finding
  readonly editMark?: EditMark
  readonly actions: readonly FindingAction[]
}

export function FindingDetail({ review, finding, editMark, actions }: FindingDetailProps) {
  const place = whereIs(finding, fileOf(review, finding.file))
  const reason = reasonFor(finding)
  const otherPlaces = otherPlacesOf(finding)
  return (
    <article className="document" aria-label="Selected finding">
      <header className="section">
        <div className="row finding-marks">
          {[TIERS[finding.tier], ...marksOf(finding, editMark)].map((mark) => (
            <Badge key={mark.word} {...mark} />
          ))}
          <span className="grow truncate small muted" title={place}>
            {place}
          </span>
        </div>
        <h2 className="finding-title prose">
          <CodeSpans text={finding.title} />
        </h2>
        <p className="prose">
          <CodeSpans text={finding.description} />
        </p>
        <div className="row finding-actions">
          {actions
            .filter(({ enabled }) => enabled)
            .map(({ command, label, key, icon, run }) => (
              <Button key={command} icon={icon} aria-keyshortcuts={key} onClick={run}>
                {label} <kbd aria-hidden>{key.toUpperCase()}</kbd>
              </Button>
            ))}
        </div>
      </header>
      {reason && <Notice tone="neutral">{reason}</Notice>}
      {(!finding.lines || finding.removed) && finding.quote && (
        <Section title={finding.removed ? 'Removed by the change' : 'Quoted, but not located in the submitted code'}>
          <pre className="snippet">{finding.quote}</pre>
        </Section>
      )}
      {otherPlaces.length > 0 && (
        <Section title={`Also at ${count(otherPlaces.length, 'other place')}`}>
          {otherPlaces.map((report) => (
            <div key={report.id} className="testimony">
              <h3 className="small">{whereIs(report, fileOf(review, report.file))}</h3>
              {report.quote && <pre className="snippet">{report.quote}</pre>}
            </div>
          ))}
        </Section>
      )}
      <Reproduction key={finding.id} review={review} finding={finding} />
      {finding.suggestion && (
        <Section title="Suggested fix">
          <p className="prose">
            <CodeSpans text={finding.suggestion} />
          </p>
        </Section>
      )}
      {finding.alsoIn.length > 0 && (
        <Section title="The same code is also in">
          <p className="prose muted">{finding.alsoIn.join('\n')}</p>
        </Section>
      )}
      <EditDetail review={review} finding={finding} edit={anyEditFor(review, finding)} />
      {finding.votes.length > 0 && (
        <Section title="Skeptics">
          {finding.votes.map(({ angle, real, trivial, confidence, reason }) => (
            <div key={angle} className="testimony">
              <h3 className="row small">
                <span className="grow">{ANGLES[angle]}</span>
                <Badge
                  word={`${real ? 'Real' : trivial ? 'Trivial' : 'Not real'} · ${confidence} confidence`}
                  tone={real ? 'accent' : 'neutral'}
                />
              </h3>
              <p className="prose muted">
                <CodeSpans text={reason} />
              </p>
            </div>
          ))}
        </Section>
      )}
      {finding.consulted && finding.consulted.length > 0 && (
        <Section title="Asked to see">
          <ul className="bullets prose muted">
            {finding.consulted.map(({ kind, target }) => (
              <li key={`${kind} ${target}`}>
                {upperFirst(LOOKED_FOR[kind] ?? kind)} <code>{target}</code>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title={count(finding.reports.length, 'report')}>
        {finding.reports.map(({ id, agent, pass, file, tier, title, description, rule }) => (
          <div key={id} className="testimony">
            <h3 className="row small">
              <span className="grow">
                {reviewerName(agent)}
                {rule && ` (${rule.id})`}, pass {pass}
                {file !== finding.file && `, in ${file}`}
              </span>
              <Badge {...TIERS[tier]} />
            </h3>
            <p className="prose muted">
              <CodeSpans text={id === finding.id ? title : `${title}\n${description}`} />
            </p>
          </div>
        ))}
      </Section>
    </article>
  )
}
