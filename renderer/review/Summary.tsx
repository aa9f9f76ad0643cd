import { upperFirst } from 'es-toolkit'
import { ChevronRight } from 'lucide-react'
import { hasFitModel, type ReviewState } from '../../shared/state'
import { confidenceCondition } from '../../shared/tally'
import { Caveats } from './Caveats'
import { Throughput } from './Throughput'
import { CONFIDENCES, describeFindings, earlyVerdictOf, outcomeOf, subjectOf } from './wording'

export function Summary({ review, onExplainConfidence }: { review: ReviewState; onExplainConfidence: () => void }) {
  const status = outcomeOf(review)
  const early = earlyVerdictOf(review)
  const outcome = early ?? status
  const confidence = review.rating && CONFIDENCES[review.rating.confidence]
  const condition = confidenceCondition(review)
  const isInDoubt = !hasFitModel(review) || review.model?.caveats.length
  return (
    <div className="summary">
      <section aria-label="Verdict">
        <h2 className="label">{early || review.ending?.kind === 'done' ? 'Verdict' : 'Status'}</h2>
        <p className="figure toned" data-tone={outcome.tone} role="status">
          {outcome.word}
        </p>
        <p className="small muted">
          {describeFindings(review)}
          {early && ` · ${status.word}`}
        </p>
      </section>
      <section aria-label="Confidence">
        <h2 className="label">Confidence in the final {subjectOf(review)}</h2>
        <p className="figure toned" data-tone={confidence?.tone ?? 'neutral'}>
          {confidence?.word ?? (review.ending ? 'Not rated' : 'Pending')}
        </p>
        {confidence && (
          <button type="button" className="row small muted explain" onClick={onExplainConfidence}>
            {condition ? upperFirst(condition) : isInDoubt ? 'See the evidence' : confidence.meaning}
            <ChevronRight size={12} />
          </button>
        )}
      </section>
      {review.modelCheck?.kind !== 'absent' && <Throughput review={review} />}
      <Caveats review={review} />
    </div>
  )
}
