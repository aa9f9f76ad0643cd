import { Plus } from 'lucide-react'
import { memo } from 'react'
import type { ReviewState } from '../../shared/state'
import { newReview, show } from '../app/actions'
import { isMac, shortcut } from '../app/host'
import { useApp } from '../app/store'
import { outcomeOf, titleOf } from '../review/wording'
import { StatusIcon } from '../ui/StatusIcon'
import { SidebarFooter } from './SidebarFooter'
import './sidebar.css'

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })

const ReviewItem = memo(({ review, isShown }: { review: ReviewState; isShown: boolean }) => {
  const { word, tone } = outcomeOf(review)
  return (
    <button type="button" className="sidebar-item" aria-current={isShown} onClick={() => show(review.id)}>
      <span className="row">
        <span className="grow truncate">{titleOf(review)}</span>
        <time className="label">{clock.format(review.startedAt)}</time>
      </span>
      <span className="row small muted">
        {review.ending ? <span className="dot" data-tone={tone} /> : <StatusIcon status="running" />}
        <span className="truncate">{word}</span>
      </span>
    </button>
  )
})

export function Sidebar() {
  const reviews = Object.values(useApp((state) => state.reviews)).reverse()
  const shown = useApp((state) => (state.panel ? undefined : state.shown))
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
      <h2 className="label">Reviews</h2>
      <div className="sidebar-list">
        {reviews.map((review) => (
          <ReviewItem key={review.id} review={review} isShown={review.id === shown} />
        ))}
        {!reviews.length && <p className="small muted">Reviews stay here until you quit.</p>}
      </div>
      <SidebarFooter />
    </nav>
  )
}
