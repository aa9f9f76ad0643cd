import { Plus, Search } from 'lucide-react'
import { type KeyboardEvent, useRef } from 'react'
import { canResume } from '../../shared/history'
import { newReview } from '../app/actions'
import { useCommand } from '../app/commands'
import { isMac, shortcut } from '../app/host'
import { useApp } from '../app/store'
import { askTo, askToResume, searchHistory, showNeighbour } from './actions'
import { Confirmation } from './Confirmation'
import { HistoryList } from './HistoryList'
import { SidebarFooter } from './SidebarFooter'
import { useHistory } from './store'
import './sidebar.css'

function onSearchKey(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'Enter') return
  if (event.nativeEvent.isComposing) return
  event.preventDefault()
  document.querySelector<HTMLElement>('.review-row button')?.focus()
  showNeighbour(1, null)
}

function SearchField() {
  const search = useHistory((state) => state.search)
  const field = useRef<HTMLInputElement>(null)
  useCommand('search-history', () => {
    field.current?.focus()
    field.current?.select()
  })
  return (
    <div className="sidebar-search">
      <Search size={13} className="muted" />
      <input
        ref={field}
        type="search"
        className="input"
        aria-label="Search history"
        placeholder="Search"
        spellCheck={false}
        value={search}
        onChange={(event) => searchHistory(event.target.value)}
        onKeyDown={onSearchKey}
      />
    </div>
  )
}

export function Sidebar() {
  const shown = useApp((state) => (state.panel ? undefined : state.shown))
  const isResumable = useApp(({ reviews }) => Boolean(shown && reviews[shown] && canResume(reviews[shown])))
  const hasReviews = useHistory(({ listing }) => Boolean(shown || listing?.reviews.length))
  useCommand('next-review', () => showNeighbour(1), hasReviews)
  useCommand('previous-review', () => showNeighbour(-1), hasReviews)
  useCommand('delete-review', () => shown && askTo('delete', shown), Boolean(shown))
  useCommand('rename-review', () => shown && askTo('rename', shown), Boolean(shown))
  useCommand('resume-review', () => shown && askToResume(shown), isResumable)
  return (
    <nav className="sidebar" aria-label="Reviews">
      {/* On macOS the window's own buttons sit here. */}
      <div className="title-bar">{!isMac && <strong>Crosscheck</strong>}</div>
      <button type="button" className="sidebar-item" aria-current={shown === null} onClick={newReview}>
        <span className="row">
          <Plus size={14} />
          <span className="grow truncate">New review</span>
          <kbd className="label" aria-hidden>
            {shortcut('N')}
          </kbd>
        </span>
      </button>
      <SearchField />
      <HistoryList />
      <SidebarFooter />
      <Confirmation />
    </nav>
  )
}
