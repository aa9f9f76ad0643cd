import { useEffect, useState } from 'react'
import { exportText } from '../triage/exports'
import { CopyButton } from '../ui/Button'
import { Fold, Section } from '../ui/layout'

function HandoffText({ review }: { review: string }) {
  const [text, setText] = useState<string>()
  useEffect(() => {
    void exportText(review, 'handoff').then(setText)
  }, [review])
  return text && <pre className="snippet">{text}</pre>
}

export function Handoff({ review }: { review: string }) {
  return (
    <Section title="Hand-off">
      <p>The task, the code, what is still open and what was tried, ready to paste into a stronger agent.</p>
      <div>
        <CopyButton label="Copy hand-off" text={() => exportText(review, 'handoff')} />
      </div>
      <Fold summary={<span className="small muted">Show the text</span>}>
        <HandoffText review={review} />
      </Fold>
    </Section>
  )
}
