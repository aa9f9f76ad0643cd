import { groupBy, isEqual } from 'es-toolkit'
import { type KeyboardEvent, memo, useEffect, useRef } from 'react'
import { show } from '../app/actions'
import { useApp } from '../app/store'
import { StatusIcon } from '../ui/StatusIcon'
import { askToDelete, showMenuFor, showNeighbour, showOlder } from './actions'
import { dayOf, type Entry, entriesOf } from './entries'
import { useHistory } from './store'

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })

function onKey(event: KeyboardEvent, id: string): void {
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') showNeighbour(event.key === 'ArrowDown' ? 1 : -1, id)
  else if (event.key === 'Backspace' || event.key === 'Delete') askToDelete(id)
  else return
  event.preventDefault()
  event.stopPropagation()
}

interface ItemProps {
  readonly entry: Entry
  readonly isShown: boolean
  /** Tab stops once in the list; the arrows move within it. */
  readonly isTabStop: boolean
}

const Item = memo(({ entry, isShown, isTabStop }: ItemProps) => {
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (!isShown) return
    if (document.activeElement?.closest('.sidebar-list')) button.current?.focus()
    button.current?.scrollIntoView({ block: 'nearest' })
  }, [isShown])
  return (
    <button
      ref={button}
      type="button"
      className="sidebar-item"
      aria-current={isShown}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => show(entry.id)}
      onKeyDown={(event) => onKey(event, entry.id)}
      onContextMenu={(event) => {
        event.preventDefault()
        void showMenuFor(entry)
      }}
    >
      <span className="row">
        <span className="grow truncate" title={entry.title}>
          {entry.title}
        </span>
        <time className="label">{clock.format(entry.startedAt)}</time>
      </span>
      <span className="row small muted">
        {entry.ending ? (
          <span className="dot" data-tone={entry.tone} />
        ) : (
          <StatusIcon status={entry.isQueued ? 'waiting' : entry.isPaused ? 'paused' : 'running'} />
        )}
        <span className="truncate">{entry.word}</span>
      </span>
    </button>
  )
}, isEqual)

export function HistoryList() {
  const listing = useHistory((state) => state.listing)
  const held = useApp((state) => state.reviews)
  const shown = useApp((state) => (state.panel ? null : state.shown))
  const isSearch = Boolean(listing?.search.trim())
  const entries = entriesOf(listing?.reviews ?? [], held, isSearch)
  const tabStop = entries.find(({ id }) => id === shown) ?? entries[0]
  const now = new Date()
  const days = Object.entries(groupBy(entries, ({ startedAt }) => dayOf(startedAt, now)))
  return (
    <div className="sidebar-list" aria-busy={!listing}>
      {listing?.notice && (
        <p className="small prose toned" data-tone="warning" role="status">
          {listing.notice}
        </p>
      )}
      {days.map(([day, entries]) => (
        <div key={day}>
          <h2 className="label">{day}</h2>
          {entries.map((entry) => (
            <Item key={entry.id} entry={entry} isShown={entry.id === shown} isTabStop={entry === tabStop} />
          ))}
        </div>
      ))}
      {listing?.hasMore && (
        <button type="button" className="sidebar-item small muted" onClick={showOlder}>
          Show older reviews
        </button>
      )}
      {listing && entries.length === 0 && (
        <p className="small muted" role="status">
          {isSearch ? 'No review has those words.' : 'Your reviews will be kept here.'}
        </p>
      )}
    </div>
  )
}
