import { History, Plus, X } from 'lucide-react'
import type { Selection } from '../../shared/api/inputs'
import { useApp } from '../app/store'
import { Button, IconButton } from '../ui/Button'
import { addFiles, discardDraft, removeFromSelection, replaceDraft } from './actions'
import { nameOf } from './draft'

/** The button that had the focus is about to go. */
const focusOn = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus()

export function ChosenFiles({ selection: { grant, names } }: { selection: Selection }) {
  function remove(index: number) {
    focusOn('.chosen-files > .button')
    void removeFromSelection(grant, index)
  }
  return (
    <div className="chip-bar chosen-files">
      <ul aria-label="Selection">
        {names.map((name, index) => (
          <li key={name} className="chip">
            <span className="truncate" title={name}>
              {name}
            </span>
            <IconButton icon={X} label={`Remove ${name}`} onClick={() => remove(index)} />
          </li>
        ))}
      </ul>
      <Button icon={Plus} variant="quiet" onClick={addFiles}>
        Add files…
      </Button>
    </div>
  )
}

export function SetAside() {
  const drafts = useApp((state) => state.setAside)
  if (drafts.length === 0) return null
  return (
    <div className="chip-bar set-aside">
      <span className="label">Earlier drafts</span>
      <ul aria-label="Earlier drafts">
        {drafts.map((draft, index) => {
          const name = nameOf(draft)
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: the focus should stay in place when two drafts swap.
            <li key={index} className="chip">
              <button
                type="button"
                className="row"
                aria-label={`Bring back ${name}`}
                title="Bring it back"
                onClick={() => replaceDraft(draft)}
              >
                <History size={13} className="muted" />
                <span className="truncate">{name}</span>
              </button>
              <IconButton
                icon={X}
                label={`Discard ${name}`}
                onClick={() => {
                  focusOn('.compose-footer textarea')
                  discardDraft(draft)
                }}
              />
            </li>
          )
        })}
      </ul>
    </div>
  )
}
