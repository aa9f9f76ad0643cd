import { Notice } from '../ui/Notice'
import { TROUBLE, useConnection } from './connection'
import './browser.css'

/** Shows nothing in the desktop window, whose host can neither go away nor ask in a terminal. */
export function HostNotice() {
  const { trouble, question } = useConnection()
  return (
    <div className="host-notice" aria-live="polite">
      {trouble && <Notice tone="danger">{TROUBLE[trouble]}</Notice>}
      {question && (
        <Notice tone="warning">
          <strong>Answer in the terminal where Crosscheck runs.</strong> {question}
        </Notice>
      )}
    </div>
  )
}
