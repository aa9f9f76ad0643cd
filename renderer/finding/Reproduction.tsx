import { FlaskConical, Save, Square } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { type Finding, isReproduced } from '../../shared/finding'
import { describeProof, type Proof, type Trial } from '../../shared/proof'
import { editFor, isProvedFixed, type ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Badge } from '../ui/Badge'
import { Button } from '../ui/Button'
import { Fold, Section } from '../ui/layout'
import type { Mark } from '../ui/tone'
import { canProve, prove, saveAsTest, useIsProving } from './proving'
import { useProvingConsent } from './use-proving-consent'
import './finding.css'

interface ReproductionProps {
  readonly review: ReviewState
  readonly finding: Finding
}

const OUTCOMES = { failed: 'Fails', passed: 'Passes', invalid: 'Shows nothing' }

function Run({ title, trial, tone }: { title: string; trial: Trial; tone: Mark['tone'] }) {
  return (
    <figure className="testimony" aria-label={title}>
      <figcaption className="row small">
        <span className="grow">{title}</span>
        <Badge word={OUTCOMES[trial.outcome]} tone={tone} />
      </figcaption>
      {trial.reason && <p className="prose muted">{trial.reason}</p>}
      {trial.output && <pre className="snippet">{trial.output}</pre>}
    </figure>
  )
}

/** Only a reproduction is red or green: any other run is no evidence of a fault, nor of a fix. */
function Runs({ review, finding, proof }: ReproductionProps & { proof: Proof }) {
  const { program, before, after } = proof
  const isEvidence = isReproduced(finding)
  const hasFix = editFor(review, finding) !== undefined
  const redOrPlain = isEvidence && hasFix ? 'danger' : 'neutral'
  return (
    <>
      {program && (
        <figure className="testimony" aria-label="Program">
          <figcaption className="small truncate" title={program.path}>
            {program.path}
          </figcaption>
          <pre className="snippet">{program.text}</pre>
        </figure>
      )}
      {before && <Run title="As submitted" trial={before} tone={isEvidence ? 'danger' : 'neutral'} />}
      {after && (
        <Run
          title={hasFix ? 'With the fix' : 'With a fix that was rejected'}
          trial={after}
          tone={isProvedFixed(review, finding) ? 'success' : redOrPlain}
        />
      )}
    </>
  )
}

/** What running the code showed about a finding, and the way to have it run. */
export function Reproduction({ review, finding }: ReproductionProps) {
  const { proof } = finding
  const isProving = useIsProving(review, finding)
  const { request, dialog } = useProvingConsent('Prove it', () => prove(review, finding))
  const isOffered = !isProving && canProve(review, finding)
  const status = useRef<HTMLParagraphElement>(null)
  // Starting and stopping each remove the button that was pressed, and the focus with it.
  useEffect(() => {
    if (!isProving) return undefined
    const keepFocus = () => {
      if (document.activeElement === document.body) status.current?.focus({ preventScroll: true })
    }
    keepFocus()
    return keepFocus
  }, [isProving])
  if (!proof && !isProving && !isOffered) return null
  const runs = proof && <Runs review={review} finding={finding} proof={proof} />
  return (
    <Section title="Reproduction">
      <p ref={status} className={proof ? 'prose' : 'prose muted'} role="status" tabIndex={-1}>
        {isProving && 'Writing and running a program. It waits for any review that is ahead of it.'}
        {!isProving && (proof ? describeProof(proof, editFor(review, finding) !== undefined) : 'No program was run.')}
      </p>
      {proof?.outcome === 'not run' ? proof.program && <Fold summary="The last attempt">{runs}</Fold> : runs}
      <div className="row finding-actions">
        {isProving && (
          <Button icon={Square} onClick={() => ask(host.stopReview({ review: review.id }))}>
            Stop proving
          </Button>
        )}
        {isOffered && (
          <Button icon={FlaskConical} onClick={request}>
            Prove this
          </Button>
        )}
        {isReproduced(finding) && (
          <Button icon={Save} onClick={() => saveAsTest(review, finding)}>
            Save as a test
          </Button>
        )}
      </div>
      {dialog}
    </Section>
  )
}
