import { Stage } from '../../shared/events'
import type { ModelProgress } from '../../shared/model'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { StatusIcon } from '../ui/StatusIcon'
import { useReviewsAhead } from './queue'
import { statusOf } from './stage-status'

const STAGE_NAMES: Record<Stage, string> = { review: 'Review', reduce: 'Merge', verify: 'Verify', revise: 'Revise' }

function ModelLoading({ progress: { message, fraction } }: { progress: ModelProgress }) {
  return (
    <div className="pipeline model-loading">
      <StatusIcon status="running" />
      <span className="truncate">{message}</span>
      {fraction !== null && (
        <>
          <progress value={fraction} aria-label={message} />
          <span className="muted">{Math.floor(fraction * 100)}%</span>
        </>
      )}
    </div>
  )
}

export function Pipeline({ review }: { review: ReviewState }) {
  const ahead = useReviewsAhead(review)
  if (ahead) {
    return (
      <div className="pipeline model-loading">
        <StatusIcon status="waiting" />
        Queued behind {count(ahead, 'review')}. It starts by itself.
      </div>
    )
  }
  if (review.modelProgress) return <ModelLoading progress={review.modelProgress} />
  const passes = Array.from({ length: review.request?.passes ?? 0 }, (_, index) => index + 1)
  return (
    <section className="pipeline" aria-label="Passes">
      {passes.map((pass) => (
        <div key={pass} className="pass">
          <h2>Pass {pass}</h2>
          {review.passes[pass - 1] || (pass === 1 && !review.ending) ? (
            <ol aria-label={`Pass ${pass}`}>
              {Stage.options.map((stage) => {
                const status = statusOf(review, pass, stage)
                return (
                  <li key={stage} data-status={status} title={`${STAGE_NAMES[stage]}: ${status}`}>
                    <StatusIcon status={status} />
                    {STAGE_NAMES[stage]}
                  </li>
                )
              })}
            </ol>
          ) : (
            <span className="muted">{review.ending ? 'Not run' : 'If edits are made'}</span>
          )}
        </div>
      ))}
    </section>
  )
}
