import { memo } from 'react'
import type { TestRun } from '../../shared/events'
import type { ReviewState } from '../../shared/state'
import { lookedFor } from '../../shared/words'
import { reviewerName } from '../review/wording'
import { Badge } from '../ui/Badge'
import { Fold, Section } from '../ui/layout'
import { Paged } from '../ui/Paged'
import type { Mark } from '../ui/tone'

const OUTCOMES: Record<TestRun['outcome'], Mark> = {
  passed: { word: 'Passed', tone: 'success' },
  failed: { word: 'Failed', tone: 'danger' },
  'timed-out': { word: 'Timed out', tone: 'warning' },
  error: { word: 'Could not run', tone: 'danger' },
}

export function TestRuns({ review: { request, testRuns } }: { review: ReviewState }) {
  if (!request?.test) return null
  return (
    <Section title="Tests">
      <code className="prose">{request.test.command}</code>
      <Paged label="Test runs" items={testRuns}>
        {({ outcome, output, seconds }, index) => (
          <li key={index} className="call">
            <Fold
              summary={
                <>
                  <span>{index ? `Revision ${index}` : 'As submitted'}</span>
                  <Badge {...OUTCOMES[outcome]} />
                  <span className="call-role" />
                  <span className="small muted">{seconds.toFixed(1)} s</span>
                </>
              }
            >
              <div className="call-output">
                <pre className="snippet">{output || 'It printed nothing.'}</pre>
              </div>
            </Fold>
          </li>
        )}
      </Paged>
    </Section>
  )
}

export const LookUps = memo(
  ({ lookUps }: Pick<ReviewState, 'lookUps'>) =>
    lookUps.length > 0 && (
      <Section title="Looked up in the project">
        <Paged label="Look-ups" items={lookUps} pageSize={10}>
          {({ agent, kind, target }, index) => (
            <li key={index} className="prose">
              {reviewerName(agent)} <span className="muted">asked for {lookedFor(kind)}</span> <code>{target}</code>
            </li>
          )}
        </Paged>
      </Section>
    ),
)
