import { useEffect, useId, useRef, useState } from 'react'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { TEAM_DISMISSALS } from '../../shared/team'
import { Switch } from '../compose/Switch'
import { fileOf } from '../finding/place'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { Dialog } from '../ui/Dialog'
import { Field } from '../ui/Field'

interface DismissDialogProps {
  readonly finding: Finding
  readonly review: ReviewState
  readonly onDismiss: (reason: string, team: boolean) => void
  readonly onCancel: () => void
}

export function DismissDialog({ finding, review, onDismiss, onCancel }: DismissDialogProps) {
  const form = useId()
  const field = useRef<HTMLInputElement>(null)
  const [reason, setReason] = useState('')
  const [team, setTeam] = useState(false)
  const hasProject = Boolean(review.plan?.project.root || fileOf(review, finding.file)?.disk)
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
        className="dismissal"
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          onDismiss(reason, team)
        }}
      >
        <Field
          ref={field}
          label="Reason"
          placeholder={team ? 'For those who read it later' : 'Optional'}
          required={team}
          hint="Later reviews of this project set it aside too, until you restore it."
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
        {hasProject && (
          <Switch
            checked={team}
            hint={`Writes a small file in ${TEAM_DISMISSALS}, for you to commit`}
            onChange={setTeam}
          >
            Dismiss for the team
          </Switch>
        )}
      </form>
    </Dialog>
  )
}
