import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { deleteReview, resumeReview } from './actions'
import { RenameDialog } from './RenameDialog'
import { useHistory } from './store'

const close = () => useHistory.setState({ confirming: null })

export function Confirmation() {
  const step = useHistory((state) => state.confirming)
  if (!step) return null
  if (step.kind === 'rename') return <RenameDialog id={step.id} title={step.title} onClose={close} />
  const isDelete = step.kind === 'delete'
  const verb = isDelete ? 'Delete' : 'Resume'
  const goAhead = () => {
    close()
    void (isDelete ? deleteReview : resumeReview)(step.id)
  }
  return (
    <Dialog
      title={`${verb} the review of ${step.title}?`}
      onCancel={close}
      action={
        <Button variant={isDelete ? 'danger' : 'primary'} onClick={goAhead}>
          {verb}
        </Button>
      }
    >
      {isDelete ? (
        <p>Its findings, its edits and its copy of the code are erased for good. Your own files are not touched.</p>
      ) : (
        <p className="prose">
          This runs <code>{step.command}</code> again, with your permissions, on code that the model has edited.
        </p>
      )}
    </Dialog>
  )
}
