import type { ReviewState } from '../../shared/state'
import { Confidence } from '../confidence/Confidence'
import { Pipeline } from './Pipeline'
import { Throughput } from './Throughput'
import { describeFindings, earlyVerdictOf, outcomeOf } from './wording'

/** The one header over every tab. */
export function Summary({ review }: { review: ReviewState }) {
  const status = outcomeOf(review)
  const early = earlyVerdictOf(review)
  const outcome = early ?? status
  const counts = describeFindings(review) + (early ? ` · ${status.word}` : '')
  // A replay's speed and time are not the model's.
  const hasSpeed = review.modelCheck?.kind !== 'absent' && !review.request?.sampleBy
  return (
    <div className="summary">
      <section aria-label="Verdict">
        <h2 className="unseen">{early || review.ending?.kind === 'done' ? 'Verdict' : 'Status'}</h2>
        <p className="headline toned" data-tone={outcome.tone} role="status">
          {outcome.word}
        </p>
        <p className="small muted">{counts}</p>
      </section>
      <Confidence review={review} />
      <Pipeline review={review} />
      {hasSpeed && <Throughput review={review} />}
    </div>
  )
}
