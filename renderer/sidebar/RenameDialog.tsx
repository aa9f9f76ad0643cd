import { useEffect, useRef, useState } from 'react'
import { LONGEST_NAME } from '../../shared/api/history'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'

export function RenameDialog({ id, title, onClose }: { id: string; title: string; onClose: () => void }) {
  const [name, setName] = useState(title)
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [])
  function rename() {
    // Closed by the browser, which gives the focus back to the list.
    field.current?.closest('dialog')?.close()
    if (name !== title) void ask(host.renameReview({ review: id, name }))
  }
  return (
    <Dialog
      title="Rename the review"
      onCancel={onClose}
      action={
        <Button variant="primary" onClick={rename}>
          Rename
        </Button>
      }
    >
      <input
        ref={field}
        className="input"
        aria-label="Name"
        placeholder="Leave it empty for its own title"
        maxLength={LONGEST_NAME}
        value={name}
        onChange={({ target }) => setName(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return
          event.preventDefault()
          rename()
        }}
      />
    </Dialog>
  )
}
