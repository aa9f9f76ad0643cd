import { Fragment, useEffect, useRef } from 'react'
import type { Edit } from '../../shared/edit'
import type { ReviewState } from '../../shared/state'
import { useCommand } from '../app/commands'
import { Badge } from '../ui/Badge'
import { Button } from '../ui/Button'
import { CodeSpans } from '../ui/CodeSpans'
import { useKeys } from '../ui/use-keys'
import { usePage } from '../ui/use-page'
import { chooseEdit } from './edits'

interface EditListProps {
  readonly review: ReviewState
  readonly edits: readonly Edit[]
  readonly selected: Edit
  readonly onSelect: (edit: string) => void
}

export function EditList({ review, edits, selected, onSelect }: EditListProps) {
  const at = edits.indexOf(selected)
  const [page, pager] = usePage(edits, 'edits', at)
  const list = useRef<HTMLElement>(null)
  const wantsFocus = useRef(false)

  function step(by: number) {
    const next = edits[at + by]
    wantsFocus.current = next !== undefined
    if (next) onSelect(next.id)
  }
  useEffect(() => {
    if (wantsFocus.current) list.current?.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus()
    wantsFocus.current = false
  })
  const choose = (accepted: boolean) => review.ending && chooseEdit(review, selected, accepted)
  useKeys({ j: () => step(1), k: () => step(-1), a: () => choose(true), x: () => choose(false) })
  useCommand('next-finding', () => step(1), at < edits.length - 1)
  useCommand('previous-finding', () => step(-1), at > 0)
  useCommand('accept-edit', () => choose(true), review.ending !== null && !review.edits.includes(selected))
  useCommand('reject-edit', () => choose(false), review.ending !== null && review.edits.includes(selected))

  return (
    <section ref={list} className="edit-list" aria-label="Edits">
      {page.map((edit, index) => {
        const isAccepted = review.edits.includes(edit)
        const title = edit.findings.flatMap((id) => review.findings[id]?.title ?? []).join('; ')
        return (
          <Fragment key={edit.id}>
            {page[index - 1]?.file !== edit.file && (
              <h2 className="label truncate" title={edit.file}>
                {edit.file}
              </h2>
            )}
            <fieldset className="edit-item" aria-label={title} data-accepted={isAccepted}>
              <button
                type="button"
                className="card-title"
                aria-pressed={edit === selected}
                onClick={() => onSelect(edit.id)}
              >
                <CodeSpans text={title} />
              </button>
              <div className="row">
                <Badge word={isAccepted ? 'Accepted' : 'Rejected'} tone={isAccepted ? 'success' : 'neutral'} />
                {review.writtenEdits.some(({ id }) => id === edit.id) && <Badge word="Applied" tone="accent" />}
                <Button
                  disabled={!review.ending}
                  title={isAccepted ? 'Reject (X)' : 'Accept (A)'}
                  onClick={() => {
                    onSelect(edit.id)
                    void chooseEdit(review, edit, !isAccepted)
                  }}
                >
                  {isAccepted ? 'Reject' : 'Accept'}
                </Button>
              </div>
            </fieldset>
          </Fragment>
        )
      })}
      {pager}
    </section>
  )
}
