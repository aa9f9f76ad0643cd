import { Square } from 'lucide-react'
import { type FormEvent, type RefObject, useState } from 'react'
import type { Exchange, Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { StatusIcon } from '../ui/StatusIcon'
import { answerSoFar } from './answer-so-far'
import { askAbout, useQuestions } from './asking'

const LONGEST_QUESTION = 4000

function Turn({ exchange: { question, answer, edit, failure }, soFar }: { exchange: Exchange; soFar: string }) {
  const isOpen = answer === undefined && failure === undefined
  const text = isOpen ? soFar : answer
  return (
    <div className="turn" aria-busy={isOpen}>
      <p className="prose question">{question}</p>
      {text && (
        <p className="prose">
          <CodeSpans text={text} />
        </p>
      )}
      {isOpen && !text && (
        <p className="row muted">
          <StatusIcon status="running" /> Waiting for the model
        </p>
      )}
      {failure && <p className="prose muted">No answer. {failure}</p>}
      {edit && (
        <p className="prose small toned" data-tone={edit.accepted ? 'success' : 'warning'}>
          <CodeSpans
            text={
              edit.accepted ? 'A new fix passed its checks, and is shown above.' : `No new fix. ${edit.reason ?? ''}`
            }
          />
        </p>
      )}
    </div>
  )
}

interface ConversationProps {
  readonly review: ReviewState
  readonly finding: Finding
  readonly field: RefObject<HTMLInputElement | null>
  readonly onLeave: () => void
}

export function Conversation({ review, finding, field, onLeave }: ConversationProps) {
  const [draft, setDraft] = useState('')
  const sent = useQuestions((questions) => questions[review.id])
  const { conversation = [] } = finding
  const isQueued = sent?.finding === finding.id && sent.turn === conversation.length
  const exchanges: readonly Exchange[] = isQueued ? [...conversation, { question: sent.question }] : conversation

  async function send(event: FormEvent) {
    event.preventDefault()
    if (sent || !draft.trim()) return
    setDraft('')
    if (!(await askAbout(review, finding, draft.trim()))) setDraft((typed) => typed || draft)
  }

  return (
    <section className="note-part conversation" aria-label="Conversation">
      <div className="turns" role="log">
        {exchanges.map((exchange, turn) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: turns are only ever added
          <Turn key={turn} exchange={exchange} soFar={turn === exchanges.length - 1 ? answerSoFar(review) : ''} />
        ))}
      </div>
      <form className="row" onSubmit={send}>
        <input
          ref={field}
          className="input"
          aria-label="Question about this finding"
          placeholder="Ask why, or for a different fix"
          maxLength={LONGEST_QUESTION}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={({ key }) => key === 'Escape' && onLeave()}
        />
        {/* While the review runs, stopping would end the review too. */}
        {sent && review.ending ? (
          <Button key="stop" icon={Square} onClick={() => ask(host.stopReview({ review: review.id }))}>
            Stop answering
          </Button>
        ) : (
          <Button key="send" type="submit" disabled={sent !== undefined || !draft.trim()}>
            Send
          </Button>
        )}
      </form>
    </section>
  )
}
