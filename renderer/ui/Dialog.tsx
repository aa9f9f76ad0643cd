import { type ReactNode, useEffect, useId, useRef } from 'react'
import { Button } from './Button'

interface DialogProps {
  readonly title: string
  /** The button that goes ahead. Cancel has the focus, so Return never does something that cannot be undone. */
  readonly action: ReactNode
  readonly onCancel: () => void
  readonly children: ReactNode
}

export function Dialog({ title, action, onCancel, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null)
  const cancel = useRef<HTMLButtonElement>(null)
  const titleId = useId()
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal()
    cancel.current?.focus()
  }, [])
  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onClose={onCancel}>
      <h2 id={titleId}>{title}</h2>
      {children}
      <footer className="row">
        <Button ref={cancel} onClick={() => dialog.current?.close()}>
          Cancel
        </Button>
        {action}
      </footer>
    </dialog>
  )
}
