import { partition } from 'es-toolkit'
import type { PassState, ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { reviewerName } from '../review/wording'
import { Badge } from '../ui/Badge'
import { CodeSpans } from '../ui/CodeSpans'
import { Section } from '../ui/layout'
import { Paged } from '../ui/Paged'
import { Progress } from '../ui/Progress'
import { Call, isOver } from './Call'

export function ReviewerSummaries({ pass }: { pass: PassState }) {
  return pass.reviews.map(({ agent, summary, failed }) => (
    <p key={agent} className="prose">
      <strong className="reviewer">{reviewerName(agent)}</strong> {failed && <Badge word="Failed" tone="danger" />}{' '}
      <span className="muted">
        <CodeSpans text={summary} />
      </span>
    </p>
  ))
}

const MOST_QUEUED_SHOWN = 8

/** How far each reviewer is through an input of many pieces. */
function ReviewerProgress({ review: { plan, passes, calls } }: { review: ReviewState }) {
  const all = Object.values(calls).filter(({ pass, purpose }) => pass === passes.length && purpose === 'review')
  return plan?.agents.map((agent) => {
    const own = all.filter(({ label }) => label === agent)
    const over = own.filter(isOver).length
    return (
      own.length > 0 && (
        <div key={agent} className="reviewer-progress">
          <span className="reviewer truncate">{reviewerName(agent)}</span>
          <Progress label={`Progress of ${agent}`} fraction={over / own.length} />
          <span className="small muted">
            {over.toLocaleString('en-US')} of {count(own.length, 'call')}
          </span>
        </div>
      )
    )
  })
}

/** The calls that the model has in hand, and the first few that wait for it. */
export function AtWork({ review }: { review: ReviewState }) {
  const open = review.ending ? [] : Object.values(review.calls).filter((call) => !isOver(call))
  if (!open.length) return null
  const [queued, running] = partition(open, ({ status }) => status === 'queued')
  const unseen = queued.length - MOST_QUEUED_SHOWN
  return (
    <Section title="At work">
      {review.pieces.length > 1 && <ReviewerProgress review={review} />}
      <Paged label="Calls at work" items={[...running, ...queued.slice(0, MOST_QUEUED_SHOWN)]}>
        {(call) => <Call key={call.id} call={call} hasEnded={false} />}
      </Paged>
      {unseen > 0 && <p className="small muted">{count(unseen, 'more call')} queued</p>}
    </Section>
  )
}

/** Under the board: who is at work, and what the reviewers have said. */
export function Reviewers({ review }: { review: ReviewState }) {
  const isAtWork = !review.ending && !Object.values(review.calls).every(isOver)
  const heard = review.passes.filter(({ reviews }) => reviews.length)
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div className="document" tabIndex={0}>
      <AtWork review={review} />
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
      {!isAtWork && !heard.length && review.plan && (
        <Section title="Reviewers">
          <p className="muted">
            {review.ending && !review.model
              ? 'None ran, since no model took part.'
              : review.plan.agents.map(reviewerName).join(', ')}
          </p>
        </Section>
      )}
    </div>
  )
}
