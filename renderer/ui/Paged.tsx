import { type ReactNode, useState } from 'react'
import { Button } from './Button'

interface PagedProps<Item> {
  readonly label: string
  readonly items: readonly Item[]
  readonly pageSize?: number
  /** Draws an `li` with a key. */
  readonly children: (item: Item, index: number) => ReactNode
}

/** A list that may run to thousands, drawn a page at a time. */
export function Paged<Item>({ label, items, pageSize = 50, children }: PagedProps<Item>) {
  const [shown, setShown] = useState(pageSize)
  return (
    <div>
      <ul aria-label={label}>{items.slice(0, shown).map(children)}</ul>
      {items.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + pageSize)}>
          Show more ({(items.length - shown).toLocaleString('en-US')} left)
        </Button>
      )}
    </div>
  )
}
