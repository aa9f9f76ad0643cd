import { ChevronRight } from 'lucide-react'
import { type ComponentProps, Fragment, type KeyboardEvent, memo, type RefObject, useEffect } from 'react'
import type { Comparison } from '../../shared/api/triage'
import type { Finding } from '../../shared/finding'
import { count } from '../../shared/words'
import { type EditMark, marksOf, sinceOf, TIERS } from '../finding/marks'
import { TierIcon } from '../finding/TierIcon'
import { CodeSpans } from '../ui/CodeSpans'
import type { Mark } from '../ui/tone'
import type { Entry } from './outline'
import { useRows } from './use-rows'

interface FindingListProps {
  readonly ref: RefObject<HTMLElement | null>
  readonly entries: readonly Entry[]
  /** The key of the entry that is selected. */
  readonly current: string
  readonly editMarks: ReadonlyMap<string, EditMark>
  /** By path: how much of each file was read. */
  readonly reading: ReadonlyMap<string, Mark>
  readonly comparison: Comparison | null
  readonly placeOf: (finding: Finding, withName: boolean) => string
  readonly onFinding: (finding: string, by?: 'menu') => void
  readonly onFile: (path: string) => void
  readonly onFold: (name: string) => void
}

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }
const heightOf = (entry?: Entry) => (entry?.kind === 'finding' ? 48 : 32)

function FileName({ path }: { path: string }) {
  const nameAt = path.lastIndexOf('/') + 1
  return (
    <span className="grow truncate" title={path}>
      <span className="entry-name">{path.slice(nameAt) || 'No file'}</span>{' '}
      <span className="label">{path.slice(0, Math.max(0, nameAt - 1))}</span>
    </span>
  )
}

/** What sets each kind of entry apart: its content, and what a click does. */
function buttonFor(entry: Entry, props: FindingListProps): ComponentProps<'button'> & { 'data-folded'?: boolean } {
  const { editMarks, reading, comparison, placeOf, onFinding, onFile, onFold } = props
  if (entry.kind === 'fold') {
    return {
      'aria-expanded': entry.isOpen,
      onClick: () => onFold(entry.name),
      children: (
        <>
          <ChevronRight className="chevron" size={13} />
          <span className="grow truncate">{entry.name}</span> <span className="label">{entry.total}</span>
        </>
      ),
    }
  }
  if (entry.kind === 'file') {
    const mark = reading.get(entry.path)
    return {
      onClick: () => onFile(entry.path),
      children: (
        <>
          <FileName path={entry.path} />{' '}
          {mark && (mark.tone === 'warning' || !entry.total) && (
            <span className="label" data-tone={mark.tone}>
              {mark.word}
            </span>
          )}
          {entry.total > 0 && (
            <span className="label" role="img" aria-label={count(entry.total, 'finding')}>
              {entry.total}
            </span>
          )}
        </>
      ),
    }
  }
  const { finding } = entry
  const marks = [...sinceOf(comparison, finding), ...marksOf(finding, editMarks.get(finding.id))]
  const facts = [TIERS[finding.tier].word, placeOf(finding, entry.isFolded), ...marks.map(({ word }) => word)]
  return {
    'data-folded': entry.isFolded,
    onClick: () => onFinding(finding.id),
    onContextMenu(event) {
      event.preventDefault()
      onFinding(finding.id, 'menu')
    },
    children: (
      <>
        <TierIcon tier={finding.tier} />
        <span className="grow">
          <span className="entry-title">
            <CodeSpans text={finding.title} />
          </span>
          <span className="label entry-facts">
            {[...new Set(facts)].map((fact) => (
              <Fragment key={fact}>
                <span>{fact}</span>{' '}
              </Fragment>
            ))}
          </span>
        </span>
      </>
    ),
  }
}

export const FindingList = memo((props: FindingListProps) => {
  const { ref, entries, current } = props
  const at = entries.findIndex(({ key }) => key === current)
  const { virtualizer, drawn } = useRows({ scroller: ref, rows: entries, heightOf, kept: at, headroom: 36 })
  useEffect(() => {
    if (at >= 0) virtualizer.scrollToIndex(at)
  }, [virtualizer, at])

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const step = STEPS[event.key]
    if (!step || event.metaKey || event.ctrlKey || event.altKey) return
    event.preventDefault()
    const index = Number(event.currentTarget.dataset.index) + step
    const next = ref.current?.querySelector<HTMLElement>(`[data-index="${index}"]`)
    next?.focus()
    if (entries[index]?.kind !== 'fold') next?.click()
  }

  return (
    <section ref={ref} className="finding-list" aria-label="Files and findings">
      <div className="rows" style={{ height: virtualizer.getTotalSize() }}>
        {drawn.map(({ row: entry, place }) => (
          <button
            key={entry.key}
            type="button"
            {...place}
            className={`entry entry-${entry.kind}`}
            aria-current={entry.key === current}
            tabIndex={place['data-index'] === Math.max(0, at) || entry.kind === 'fold' ? 0 : -1}
            onKeyDown={onKeyDown}
            {...buttonFor(entry, props)}
          />
        ))}
      </div>
    </section>
  )
})
