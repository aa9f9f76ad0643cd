import { Gauge } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { exportReview } from '../app/actions'
import { CONFIDENCES } from '../review/wording'
import { CopyButton } from '../ui/Button'
import { Empty, Fold, Section } from '../ui/layout'
import { Notice } from '../ui/Notice'

function HandoffText({ review }: { review: string }) {
  const [text, setText] = useState<string>()
  useEffect(() => {
    void exportReview(review, 'handoff').then(setText)
  }, [review])
  return text && <pre className="snippet">{text}</pre>
}

export function ConfidenceTab({ review: { id, rating, ending } }: { review: ReviewState }) {
  if (!rating) {
    return (
      <Empty icon={Gauge} title={ending ? 'Not rated' : 'Not rated yet'}>
        {ending ? 'The review ended before the code was rated.' : 'The final code is rated after the last pass.'}
      </Empty>
    )
  }
  const { word, tone } = CONFIDENCES[rating.confidence]
  return (
    <div className="document">
      <header className="section">
        <h2 className="figure toned" data-tone={tone}>
          {word} confidence
        </h2>
        <p className="prose">{rating.reason}</p>
      </header>
      {rating.escalate && (
        <Notice tone="warning">
          Confidence is not high even with three or more passes allowed. Take this code to a stronger reviewer.
        </Notice>
      )}
      <Section title="Evidence">
        <ul className="bullets prose">
          {rating.evidence.map((fact) => (
            <li key={fact}>{fact}</li>
          ))}
        </ul>
      </Section>
      {rating.confidence !== 'high' && (
        <Section title="Hand-off">
          <p>The task, the code, what is still open and what was tried, ready to paste into a stronger agent.</p>
          <div>
            <CopyButton label="Copy hand-off" text={() => exportReview(id, 'handoff')} />
          </div>
          <Fold summary={<span className="small muted">Show the text</span>}>
            <HandoffText review={id} />
          </Fold>
        </Section>
      )}
    </div>
  )
}
