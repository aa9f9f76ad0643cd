import { upperFirst } from 'es-toolkit'
import { memo } from 'react'
import type { CallState } from '../../shared/state'
import { count } from '../../shared/words'
import { Badge } from '../ui/Badge'
import { Fold } from '../ui/layout'
import { Progress } from '../ui/Progress'
import { type Status, StatusIcon } from '../ui/StatusIcon'
import { callerOf } from './caller'
import './activity.css'

export const isOver = ({ status }: CallState): boolean => status === 'done' || status === 'failed'

function progressOf({ status, promptRead, tokens }: CallState, hasEnded: boolean): [Status, string] {
  if (status === 'done') return ['done', tokens ? count(tokens, 'token') : 'Done']
  if (status === 'failed') return ['failed', 'Failed']
  if (hasEnded) return ['stopped', 'Stopped']
  if (status === 'queued') return ['waiting', 'Queued']
  // A server does not say how far it has read.
  if (status === 'reading') return ['running', promptRead ? `Reading · ${Math.floor(promptRead * 100)}%` : 'Reading']
  return ['running', `${upperFirst(status)} · ${count(tokens, 'token')}`]
}

/** One model call. It is open while the model writes. */
export const Call = memo(({ call, hasEnded }: { call: CallState; hasEnded: boolean }) => {
  const [status, progress] = progressOf(call, hasEnded)
  const { name, role } = callerOf(call)
  const summary = (
    <>
      <StatusIcon status={status} />
      <span className="truncate">{name}</span>
      <span className="call-role label truncate" title={role}>
        {role}
      </span>
      {call.thoughtCut && <Badge word="Thought cut short" tone="warning" />}
      {status === 'running' && call.status === 'reading' && call.promptRead > 0 && (
        <Progress label={`Prompt read by ${name}`} fraction={call.promptRead} />
      )}
      <span className="call-progress small muted">{progress}</span>
    </>
  )
  return (
    <li className="call">
      <Fold summary={summary} openByDefault={status === 'running' && call.tokens > 0}>
        <div className="call-output section">
          {call.failure && (
            <p className="prose small toned" data-tone="danger">
              {call.failure}
            </p>
          )}
          {call.thought && (
            <Fold summary={<span className="small muted">Thought</span>}>
              <pre className="snippet muted">{call.thought}</pre>
            </Fold>
          )}
          {call.answer ? (
            <pre className="snippet">{call.answer}</pre>
          ) : (
            <p className="small muted">No answer{status === 'running' || status === 'waiting' ? ' yet' : ''}.</p>
          )}
        </div>
      </Fold>
    </li>
  )
})
