import { useEffect } from 'react'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { useKeys } from '../ui/use-keys'
import { showReceipt, useReceipt } from './receipt'
import './triage.css'

const SHOWN_MS = { plain: 3000, undoable: 10_000 }

export function ReceiptToast() {
  const receipt = useReceipt((state) => state.receipt)
  useKeys({ u: receipt?.undo })
  useEffect(() => () => showReceipt(null), [])
  useEffect(() => {
    if (!receipt) return undefined
    const timer = setTimeout(() => showReceipt(null), SHOWN_MS[receipt.undo ? 'undoable' : 'plain'])
    return () => clearTimeout(timer)
  }, [receipt])

  return (
    <div aria-live="polite">
      {receipt && (
        <div className="receipt row">
          <span className="truncate">
            <CodeSpans text={receipt.text} />
          </span>
          {receipt.undo && (
            <Button variant="quiet" aria-keyshortcuts="U" onClick={receipt.undo}>
              Undo <kbd aria-hidden>U</kbd>
            </Button>
          )}
        </div>
      )}
    </div>
  )
}
