import { Activity as Pulse } from 'lucide-react'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Empty, Section } from '../ui/layout'
import { Call } from './Call'
import { ReviewerSummaries } from './Reviewers'

export function Activity({ review }: { review: ReviewState }) {
  const { model, usage, passes, ending, request, assumedIntent } = review
  const calls = Object.values(review.calls)
  if (!model) {
    return (
      <Empty icon={Pulse} title="No model calls">
        Each call appears here as it runs, with what the model writes.
      </Empty>
    )
  }
  const intent = request?.task ?? assumedIntent
  return (
    <div className="document">
      <Section title="Model">
        <p className="prose">
          {model.name}{' '}
          <span className="muted">
            · {model.backend} · context of {count(model.contextSize, 'token')} · {count(model.parallel, 'call')} at once
          </span>
        </p>
        <p className="small muted">
          {count(usage.promptTokens, 'prompt token')} ({usage.cachedTokens.toLocaleString('en-US')} cached) ·{' '}
          {count(usage.outputTokens, 'output token')}
        </p>
      </Section>
      {intent && (
        <Section title={request?.task ? 'Task' : 'Assumed intent'}>
          <p className="prose">{intent}</p>
        </Section>
      )}
      {passes.map((pass) => (
        <Section key={pass.pass} title={`Pass ${pass.pass}`}>
          <ReviewerSummaries pass={pass} />
          <ul>
            {calls
              .filter((call) => call.pass === pass.pass)
              .map((call) => (
                <Call key={call.id} call={call} hasEnded={ending !== null} />
              ))}
          </ul>
        </Section>
      ))}
    </div>
  )
}
