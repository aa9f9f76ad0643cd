import { useEffect, useId, useRef, useState } from 'react'
import type { Finding } from '../../shared/finding'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { Dialog } from '../ui/Dialog'
import { Field } from '../ui/Field'

interface DismissDialogProps {
  readonly finding: Finding
  readonly onDismiss: (reason: string) => void
  readonly onCancel: () => void
}

export function DismissDialog({ finding, onDismiss, onCancel }: DismissDialogProps) {
  const form = useId()
  const field = useRef<HTMLInputElement>(null)
  const [reason, setReason] = useState('')
  // Dismissing can be undone, so Return may go ahead.
  useEffect(() => field.current?.focus(), [])
  return (
    <Dialog
      title="Dismiss this finding?"
      onCancel={onCancel}
      action={
        <Button variant="primary" type="submit" form={form}>
          Dismiss
        </Button>
      }
    >
      <p className="prose">
        <CodeSpans text={finding.title} />
      </p>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          onDismiss(reason)
        }}
      >
        <Field
          ref={field}
          label="Reason"
          placeholder="Optional"
          hint="Later reviews of this project set it aside too, until you restore it."
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
      </form>
    </Dialog>
  )
}
