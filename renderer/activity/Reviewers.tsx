import type { PassState, ReviewState } from '../../shared/state'
import { Badge } from '../ui/Badge'
import { Section } from '../ui/layout'
import { capitalised } from '../ui/tone'
import { Call } from './Call'

export function ReviewerSummaries({ pass }: { pass: PassState }) {
  return pass.reviews.map(({ agent, summary, failed }) => (
    <p key={agent} className="prose">
      <strong className="reviewer">{capitalised(agent)}</strong> {failed && <Badge word="Failed" tone="danger" />}{' '}
      <span className="muted">{summary}</span>
    </p>
  ))
}

/** Beside the code while no finding is selected: who is at work, and what the reviewers have said. */
export function Reviewers({ review }: { review: ReviewState }) {
  const working = review.ending
    ? []
    : Object.values(review.calls).filter(({ status }) => status !== 'done' && status !== 'failed')
  const heard = review.passes.filter(({ reviews }) => reviews.length)
  return (
    <div className="document">
      {working.length > 0 && (
        <Section title="At work">
          <ul>
            {working.map((call) => (
              <Call key={call.id} call={call} hasEnded={false} />
            ))}
          </ul>
        </Section>
      )}
      {review.assumedIntent && (
        <Section title="Assumed intent">
          <p className="prose">{review.assumedIntent}</p>
        </Section>
      )}
      {heard.map((pass) => (
        <Section key={pass.pass} title={`Reviewers, pass ${pass.pass}`}>
          <ReviewerSummaries pass={pass} />
        </Section>
      ))}
      {!working.length && !heard.length && review.plan && (
        <Section title="Reviewers">
          <p className="muted">{review.plan.agents.map(capitalised).join(', ')}</p>
        </Section>
      )}
    </div>
  )
}
