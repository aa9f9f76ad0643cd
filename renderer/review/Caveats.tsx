import { ChevronDown, TriangleAlert } from 'lucide-react'
import { useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { showPanel } from '../app/actions'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'

/** Why the verdict may not be relied on: one line, which opens to every reason in full. */
export function Caveats({ review: { ending, incomplete, model, modelCheck, caveats } }: { review: ReviewState }) {
  const [isOpen, setOpen] = useState(false)
  const [first, ...others] = new Set([...incomplete, ...(model?.caveats ?? []), ...caveats])
  const lacksModel = modelCheck?.kind === 'absent' || modelCheck?.kind === 'unfit'
  return (
    <>
      {ending?.kind === 'failed' && <Notice tone="danger">{ending.failure.message}</Notice>}
      {first && (
        <div className="notice caveats" data-tone="warning" role="note">
          <TriangleAlert size={14} />
          <div className="grow">
            <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              <span className={isOpen ? 'prose' : 'truncate'}>
                {incomplete.length > 0 && <strong>Incomplete. </strong>}
                {first}
              </span>
              {others.length > 0 && !isOpen && <span className="more muted">and {others.length} more</span>}
              <ChevronDown size={13} className="muted" />
            </button>
            {isOpen && others.length > 0 && (
              // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
              <ul className="prose" tabIndex={0}>
                {others.map((reason) => (
                  <li key={reason}>{reason}</li>
                ))}
              </ul>
            )}
          </div>
          {lacksModel && <Button onClick={() => showPanel('models')}>Choose a model</Button>}
        </div>
      )}
    </>
  )
}
