import type { Rating } from '../../shared/events'
import type { ReviewState } from '../../shared/state'
import { CONFIDENCES } from '../review/wording'
import { CodeSpans } from '../ui/CodeSpans'
import { Fold, Section } from '../ui/layout'
import { Notice } from '../ui/Notice'
import { Handoff } from './Handoff'

function RatingDetail({ rating: { confidence, reason, escalate, evidence } }: { rating: Rating }) {
  const { word, tone } = CONFIDENCES[confidence]
  return (
    <>
      <header className="section">
        <h2 className="toned" data-tone={tone}>
          {word} confidence in the final version
        </h2>
        <p className="prose">
          <CodeSpans text={reason} />
        </p>
      </header>
      {escalate && (
        <Notice tone="warning">
          Confidence is not high even with three or more passes allowed. Take this code to a stronger reviewer.
        </Notice>
      )}
      <Section title="Evidence">
        <ul className="bullets prose">
          {evidence.map((fact) => (
            <li key={fact}>
              <CodeSpans text={fact} />
            </li>
          ))}
        </ul>
      </Section>
    </>
  )
}

export function ConfidenceDetail({ review: { id, plan, rating, sequence, testRuns } }: { review: ReviewState }) {
  const lastRun = testRuns.at(-1)
  return (
    <div className="document">
      {rating ? <RatingDetail rating={rating} /> : <p>The review ended before the code was rated.</p>}
      {lastRun?.output && (
        <Fold summary={<span className="small muted">What the last run of your tests printed</span>}>
          <pre className="snippet">{lastRun.output}</pre>
        </Fold>
      )}
      {plan && rating?.confidence !== 'high' && <Handoff key={sequence} review={id} />}
    </div>
  )
}
