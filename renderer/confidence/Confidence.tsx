import { ChevronDown } from 'lucide-react'
import { useEffect, useId, useRef, useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { useCommand } from '../app/commands'
import { CONFIDENCES, describeConfidence } from '../review/wording'
import { ConfidenceDetail } from './ConfidenceDetail'

/** The rating in the header. It opens to its reason, its evidence and the hand-off. */
export function Confidence({ review }: { review: ReviewState }) {
  const id = useId()
  const opener = useRef<HTMLButtonElement>(null)
  const popover = useRef<HTMLDivElement>(null)
  const [isOpen, setOpen] = useState(false)
  const [left, setLeft] = useState(0)
  const rating = review.rating && CONFIDENCES[review.rating.confidence]
  const canOpen = review.rating !== null || review.ending !== null
  useCommand('show-confidence', () => opener.current?.click(), canOpen)
  useEffect(() => {
    if (isOpen) popover.current?.focus()
  }, [isOpen])
  return (
    <section aria-label="Confidence">
      <button ref={opener} type="button" className="confidence" popoverTarget={id} disabled={!canOpen}>
        <span className="row headline">
          <span className="toned truncate" data-tone={rating?.tone ?? 'neutral'}>
            {rating ? `${rating.word} confidence` : review.ending ? 'Not rated' : 'Confidence'}
          </span>
          {canOpen && <ChevronDown size={13} className="muted" />}
        </span>
        <span className="small muted">{describeConfidence(review)}</span>
      </button>
      <div
        ref={popover}
        id={id}
        popover="auto"
        role="dialog"
        aria-label="Why this confidence"
        tabIndex={-1}
        className="confidence-popover"
        style={{ left: `min(${left}px, 100vw - 496px)` }}
        onBeforeToggle={() => setLeft(opener.current?.getBoundingClientRect().left ?? 0)}
        onToggle={({ target, currentTarget, newState }) => target === currentTarget && setOpen(newState === 'open')}
      >
        {isOpen && <ConfidenceDetail review={review} />}
      </div>
    </section>
  )
}
