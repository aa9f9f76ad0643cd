import { Keyboard } from 'lucide-react'
import { useId, useRef } from 'react'
import { useKeys } from '../ui/use-keys'
import './triage.css'

const KEYS = [
  ['J K', 'Next and previous finding or edit'],
  ['E', 'Show and hide the evidence'],
  ['Q', 'Ask a question'],
  ['D', 'Dismiss, with a reason'],
  ['M', 'Mute the rule'],
  ['R', 'Restore, or undo that'],
  ['U', 'Undo a dismissal'],
  ['A X', 'Accept and reject the edit'],
  ['C', 'Copy'],
  ['O', 'Open in your editor'],
  ['?', 'This list'],
]

export function KeyHelp() {
  const id = useId()
  const opener = useRef<HTMLButtonElement>(null)
  useKeys({ '?': () => opener.current?.click() })
  return (
    <>
      <button
        ref={opener}
        type="button"
        className="button quiet icon-only"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        popoverTarget={id}
      >
        <Keyboard size={14} />
      </button>
      <div id={id} popover="auto" className="title-popover">
        <dl className="keys">
          {KEYS.map(([keys, meaning]) => (
            <div key={keys} className="row">
              <dt className="grow">{meaning}</dt>
              <dd>
                <kbd>{keys}</kbd>
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </>
  )
}
