import { ChevronRight } from 'lucide-react'
import { hasFitModel, type ReviewState } from '../../shared/state'
import { showPanel } from '../app/actions'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { Throughput } from './Throughput'
import { CONFIDENCES, describeFindings, outcomeOf } from './wording'

/** Whatever makes the verdict worth less, right beside it. */
function Caveats({ review }: { review: ReviewState }) {
  const { ending, incomplete, model, fitness } = review
  const lacksModel = fitness?.kind === 'absent' || fitness?.kind === 'unfit'
  return (
    <div className="caveats">
      {ending?.kind === 'failed' && <Notice tone="danger">{ending.failure.message}</Notice>}
      {incomplete.length > 0 && (
        <Notice
          tone="warning"
          action={lacksModel && <Button onClick={() => showPanel('models')}>Choose a model</Button>}
        >
          <strong>Incomplete.</strong> {incomplete.join(' ')}
        </Notice>
      )}
      {model && model.caveats.length > 0 && <Notice tone="warning">{model.caveats.join(' ')}</Notice>}
    </div>
  )
}

export function Summary({ review, onExplainConfidence }: { review: ReviewState; onExplainConfidence: () => void }) {
  const outcome = outcomeOf(review)
  const confidence = review.rating && CONFIDENCES[review.rating.confidence]
  return (
    <div className="summary">
      <section aria-label="Verdict">
        <h2 className="label">{review.ending?.kind === 'done' ? 'Verdict' : 'Status'}</h2>
        <p className="figure toned" data-tone={outcome.tone} role="status">
          {outcome.word}
        </p>
        <p className="small muted">{describeFindings(review)}</p>
      </section>
      <section aria-label="Confidence">
        <h2 className="label">Confidence in the final code</h2>
        <p className="figure toned" data-tone={confidence?.tone ?? 'neutral'}>
          {confidence?.word ?? (review.ending ? 'Not rated' : 'Pending')}
        </p>
        {confidence && (
          <button type="button" className="row small muted explain" onClick={onExplainConfidence}>
            {!hasFitModel(review) || review.model?.caveats.length ? 'See the evidence' : confidence.meaning}
            <ChevronRight size={12} />
          </button>
        )}
      </section>
      {review.fitness?.kind !== 'absent' && <Throughput review={review} />}
      <Caveats review={review} />
    </div>
  )
}
