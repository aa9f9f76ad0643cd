import { Play } from 'lucide-react'
import { canResume, isInterrupted, isOutOfTime } from '../../shared/history'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { askToResume } from '../sidebar/actions'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'

function whatHappened({ ending, unanswered }: ReviewState): string {
  if (isInterrupted(ending)) return 'Crosscheck closed before this review ended.'
  if (isOutOfTime(ending)) return 'This review ran out of time, and can have as long again.'
  if (ending?.kind === 'stopped') return 'This review did not run to its end.'
  if (ending?.kind === 'failed') return 'This review failed. It can carry on once the problem below is fixed.'
  return `The model left ${count(unanswered, 'call')} unanswered.`
}

/** Offers to carry on with a review that was cut short, and says when one is a sample or is not being saved. */
export function ResumeNotice({ review }: { review: ReviewState }) {
  const hasWork = Object.values(review.calls).some(({ status }) => status === 'done')
  return (
    <>
      {review.request?.sampleBy && (
        <Notice tone="neutral">
          A sample, replayed from a recording and sped up. It was made by {review.request.sampleBy}; the model on your
          Mac may find less.
        </Notice>
      )}
      {canResume(review) && (
        <Notice
          tone={isInterrupted(review.ending) ? 'warning' : 'neutral'}
          action={
            <Button icon={Play} onClick={() => askToResume(review.id)}>
              Resume
            </Button>
          }
        >
          {whatHappened(review)}
          {hasWork && ' Resuming keeps the answers that the model has already given.'}
        </Notice>
      )}
      {review.historyNote && <Notice tone="warning">{review.historyNote}</Notice>}
    </>
  )
}
