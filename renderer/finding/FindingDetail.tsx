import { ChevronRight, MessageSquare } from 'lucide-react'
import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { create } from 'zustand'
import { type Finding, otherPlacesOf } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { useCommand } from '../app/commands'
import type { FindingAction } from '../triage/finding-actions'
import { Badge } from '../ui/Badge'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { useKeys } from '../ui/use-keys'
import { useQuestions } from './asking'
import { Conversation } from './Conversation'
import { Evidence } from './Evidence'
import { Fix } from './Fix'
import { describeFate, describeVotes } from './fate'
import { type EditMark, marksOf, TIERS } from './marks'
import { fileOf, whereIs } from './place'
import './finding.css'

/** One choice for all findings, so that the evidence can be read down a list. */
const useEvidence = create(() => ({ isOpen: false }))

const MOST_PLACES_NAMED = 12
/** These need no word beside their icon. */
const MINOR = new Set(['copy-finding', 'open-finding'])

interface FindingDetailProps {
  readonly review: ReviewState
  readonly finding: Finding
  readonly editMark?: EditMark
  readonly actions: readonly FindingAction[]
}

export function FindingDetail({ review, finding, editMark, actions }: FindingDetailProps) {
  const { isOpen } = useEvidence()
  const [isAsking, setAsking] = useState(false)
  const isAsked = useQuestions((questions) => questions[review.id]?.finding === finding.id)
  const field = useRef<HTMLInputElement>(null)
  const askButton = useRef<HTMLButtonElement>(null)
  const evidence = useRef<HTMLElement>(null)
  function toggleEvidence() {
    flushSync(() => useEvidence.setState({ isOpen: !isOpen }))
    evidence.current?.firstElementChild?.scrollIntoView({ block: 'nearest' })
  }
  function startAsking() {
    flushSync(() => setAsking(true))
    field.current?.focus()
  }
  function stopAsking() {
    setAsking(false)
    askButton.current?.focus()
  }
  useKeys({ e: toggleEvidence, q: startAsking })
  useCommand('ask-finding', startAsking)

  const place = whereIs(finding, fileOf(review, finding.file))
  const fate = describeFate(finding)
  const others = otherPlacesOf(finding).map((report) => whereIs(report, fileOf(review, report.file)))
  return (
    <article className="note" aria-label="Selected finding">
      <div className="note-part">
        <header className="section">
          <div className="row finding-marks">
            {[TIERS[finding.tier], ...marksOf(finding, editMark)].map((mark) => (
              <Badge key={mark.word} {...mark} />
            ))}
            <span className="label">{describeVotes(finding)}</span>
            <span className="grow truncate label finding-place" title={place}>
              {place.slice(finding.file.lastIndexOf('/') + 1)}
            </span>
          </div>
          <h3 className="finding-title prose">
            <CodeSpans text={finding.title} />
          </h3>
        </header>
        <p className="prose">
          <CodeSpans text={finding.description} />
        </p>
        {fate && (
          <p className="prose small muted">
            <CodeSpans text={fate} />
          </p>
        )}
        {!finding.lines && finding.quote && (
          <figure className="section">
            <figcaption className="label">
              {finding.removed ? 'Removed by the change' : 'Quoted, but not located in the submitted code'}
            </figcaption>
            <pre className="snippet">{finding.quote}</pre>
          </figure>
        )}
        {others.length > 0 && (
          <p className="prose small muted">
            Also at {count(others.length, 'other place')}: {others.slice(0, MOST_PLACES_NAMED).join(', ')}
            {others.length > MOST_PLACES_NAMED && ', …'}
          </p>
        )}
        {finding.alsoIn.length > 0 && (
          <p className="prose small muted">The same code is also in {finding.alsoIn.join(', ')}</p>
        )}
        <Fix review={review} finding={finding} />
        <div className="row finding-actions">
          {actions
            .filter(({ enabled }) => enabled)
            .sort((a, b) => Number(MINOR.has(a.command)) - Number(MINOR.has(b.command)))
            .map(({ command, label, key, icon, run }) => (
              <Button
                key={command}
                icon={icon}
                variant={MINOR.has(command) ? 'quiet' : 'plain'}
                title={`${label} (${key.toUpperCase()})`}
                aria-label={label}
                aria-keyshortcuts={key}
                onClick={run}
              >
                {!MINOR.has(command) && label}
              </Button>
            ))}
          <span className="grow" />
          <Button
            ref={askButton}
            variant="quiet"
            icon={MessageSquare}
            title="Ask about it (Q)"
            aria-keyshortcuts="q"
            onClick={startAsking}
          >
            Ask…
          </Button>
          <Button
            variant="quiet"
            icon={ChevronRight}
            title="Evidence (E)"
            aria-keyshortcuts="e"
            aria-expanded={isOpen}
            onClick={toggleEvidence}
          >
            Evidence
          </Button>
        </div>
      </div>
      {(isAsking || isAsked || finding.conversation) && (
        <Conversation review={review} finding={finding} field={field} onLeave={stopAsking} />
      )}
      {isOpen && <Evidence ref={evidence} review={review} finding={finding} />}
    </article>
  )
}
