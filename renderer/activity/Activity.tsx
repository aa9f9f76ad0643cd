import { Activity as Pulse } from 'lucide-react'
import type { ReviewState } from '../../shared/state'
import { WhatWasRead } from '../coverage/WhatWasRead'
import { Empty, Section } from '../ui/layout'
import { Paged } from '../ui/Paged'
import { Call, isOver } from './Call'
import { LookUps, TestRuns } from './Evidence'
import { ModelFacts } from './ModelFacts'
import { AtWork, ReviewerSummaries } from './Reviewers'

export function Activity({ review }: { review: ReviewState }) {
  const { model, passes, ending, request, assumedIntent } = review
  if (!review.plan) {
    return (
      <Empty icon={Pulse} title="No model calls">
        Each call appears here as it runs, with what the model writes.
      </Empty>
    )
  }
  const past = Object.values(review.calls).filter((call) => ending || isOver(call))
  const intent = request?.task ?? assumedIntent
  return (
    <div className="document">
      {model && <ModelFacts model={model} review={review} />}
      <WhatWasRead review={review} />
      <AtWork review={review} />
      {intent && (
        <Section title={request?.task ? 'Task' : 'Assumed intent'}>
          <p className="prose">{intent}</p>
        </Section>
      )}
      <TestRuns review={review} />
      <LookUps lookUps={review.lookUps} />
      {passes.map((pass) => {
        const calls = past.filter((call) => call.pass === pass.pass)
        return (
          calls.length + pass.reviews.length > 0 && (
            <Section key={pass.pass} title={`Pass ${pass.pass}`}>
              <ReviewerSummaries pass={pass} />
              <Paged label={`Calls of pass ${pass.pass}`} items={calls}>
                {(call) => <Call key={call.id} call={call} hasEnded={ending !== null} />}
              </Paged>
            </Section>
          )
        )
      })}
    </div>
  )
}
