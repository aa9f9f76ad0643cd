import type { ReviewState } from '../../shared/state'
import { CodeView } from '../code/CodeView'
import { ReceiptToast } from '../triage/ReceiptToast'
import { Notice } from '../ui/Notice'
import { ResumeNotice } from './ResumeNotice'
import { ReviewBody } from './ReviewBody'
import { TitleBar } from './TitleBar'
import { outcomeOf } from './wording'
import './review.css'

/** A review that failed before any reviewer began has only its reason and the user's text to show. */
function NotBegun({ review, message }: { review: ReviewState; message: string }) {
  return (
    <>
      <div className="not-begun">
        <ResumeNotice review={review} />
        <h2 className="figure">{outcomeOf(review).word}</h2>
        <Notice tone="danger">{message}</Notice>
      </div>
      {review.request?.input.kind === 'paste' && (
        <CodeView file={{ path: review.request.input.name ?? '', text: review.request.input.text }} />
      )}
    </>
  )
}

export function ReviewView({ review }: { review: ReviewState }) {
  const { ending, passes } = review
  return (
    <div className="screen" data-paused={review.pausedAt !== null}>
      <TitleBar review={review} />
      <div className="review-body">
        {ending?.kind === 'failed' && !passes.length ? (
          <NotBegun review={review} message={ending.failure.message} />
        ) : (
          <ReviewBody review={review} />
        )}
      </div>
      <ReceiptToast />
    </div>
  )
}
