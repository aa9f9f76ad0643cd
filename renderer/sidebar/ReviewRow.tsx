import { isEqual } from 'es-toolkit'
import { Pencil, Trash2 } from 'lucide-react'
import { type KeyboardEvent, memo, useEffect, useId, useRef } from 'react'
import { show } from '../app/actions'
import { StatusIcon } from '../ui/StatusIcon'
import { askTo, showMenuFor, showNeighbour } from './actions'
import { type Entry, whenOf } from './entries'

const CONTROLS = [
  { kind: 'rename', label: 'Rename review', icon: Pencil },
  { kind: 'delete', label: 'Delete review', icon: Trash2 },
] as const

function onKey(event: KeyboardEvent, id: string): void {
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') showNeighbour(event.key === 'ArrowDown' ? 1 : -1, id)
  else if (event.key === 'Backspace' || event.key === 'Delete') askTo('delete', id)
  else if (event.key === 'F2') askTo('rename', id)
  else return
  event.preventDefault()
  event.stopPropagation()
}

interface RowProps {
  readonly entry: Entry
  readonly isShown: boolean
  /** Tab stops at one review of a group; the arrows move among them. */
  readonly isTabStop: boolean
}

export const ReviewRow = memo(({ entry, isShown, isTabStop }: RowProps) => {
  const button = useRef<HTMLButtonElement>(null)
  const titleId = useId()
  const tabIndex = isTabStop ? 0 : -1
  useEffect(() => {
    if (!isShown) return
    if (document.activeElement?.closest('.sidebar-list')) button.current?.focus()
    button.current?.scrollIntoView({ block: 'nearest' })
  }, [isShown])
  return (
    <li className="review-row" data-shown={isShown}>
      <button
        ref={button}
        type="button"
        className="sidebar-item"
        aria-current={isShown}
        tabIndex={tabIndex}
        onClick={() => show(entry.id)}
        onKeyDown={(event) => onKey(event, entry.id)}
        onContextMenu={(event) => {
          event.preventDefault()
          void showMenuFor(entry)
        }}
      >
        <span id={titleId} className="review-title truncate" title={entry.title}>
          {entry.title}
        </span>
        <span className="row small muted">
          {entry.ending ? (
            <span className="dot" data-tone={entry.tone} />
          ) : (
            <StatusIcon status={entry.isQueued ? 'waiting' : entry.isPaused ? 'paused' : 'running'} />
          )}
          <span className="grow truncate" title={entry.word}>
            {entry.word}
          </span>
          <time className="label">{whenOf(entry.startedAt, new Date())}</time>
        </span>
      </button>
      {!entry.isElsewhere && (
        <span className="row-controls">
          {CONTROLS.map(({ kind, label, icon: Icon }) => (
            <button
              key={kind}
              type="button"
              className="button quiet icon-only"
              aria-label={label}
              aria-describedby={titleId}
              title={label}
              tabIndex={tabIndex}
              onClick={() => askTo(kind, entry.id)}
            >
              <Icon size={13} />
            </button>
          ))}
        </span>
      )}
    </li>
  )
}, isEqual)
