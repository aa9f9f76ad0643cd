import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IconButton } from './Button'

const PAGE_SIZE = 24

/** One page of a list that may hold hundreds, and the control that turns it. The page follows `selectedAt`. */
export function usePage<Item>(all: readonly Item[], name: string, selectedAt = -1): [readonly Item[], ReactNode] {
  const [chosen, setChosen] = useState(0)
  const [followed, setFollowed] = useState(-1)
  if (selectedAt !== followed) {
    setFollowed(selectedAt)
    if (selectedAt >= 0) setChosen(Math.floor(selectedAt / PAGE_SIZE))
  }
  const pages = Math.ceil(all.length / PAGE_SIZE)
  if (pages <= 1) return [all, null]

  const page = Math.min(chosen, pages - 1)
  const items = all.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
  const turn = (by: number) => setChosen((page + by + pages) % pages)
  return [
    items,
    <div key="pager" className="row pager label">
      <IconButton icon={ChevronLeft} label={`Previous page of ${name}`} onClick={() => turn(-1)} />
      {page * PAGE_SIZE + 1}–{page * PAGE_SIZE + items.length} of {all.length}
      <IconButton icon={ChevronRight} label={`Next page of ${name}`} onClick={() => turn(1)} />
    </div>,
  ]
}
