import { memoize, upperFirst } from 'es-toolkit'
import { type CSSProperties, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { CodeLine } from '../code/CodeLine'
import { type Diff, diffOf } from '../code/diff-lines'
import { LayoutChoice, useLayout } from '../code/LayoutChoice'
import { useSyntax } from '../code/use-syntax'
import { TIERS } from '../finding/marks'
import { Badge } from '../ui/Badge'
import { Path } from '../ui/Path'
import { Gap } from './Gap'
import { type Note, notesIn, type Row, rowOf, rowsOf, type Span } from './rows'
import { useRows } from './use-rows'

export type PaneFile = Pick<SourceFile, 'path' | 'text' | 'language' | 'status' | 'change' | 'shown' | 'cells'>

/** Kept, so that going back to a file does not parse it again. */
const diffOfFile = memoize((file: PaneFile) => diffOf(file), { cache: new WeakMap() as Map<PaneFile, Diff> })

const SHORT_WINDOW = 760
const HEIGHTS = { line: 20, pair: 20, gap: 28, cell: 28, note: 76 }
const heightOf = (row?: Row) => HEIGHTS[row?.kind ?? 'line']

interface FilePaneProps {
  readonly file: PaneFile
  /** Those to draw, wherever they have a place in this file. */
  readonly findings: readonly Finding[]
  readonly selected: string | undefined
  /** Changes whenever the user selects, even what was selected already. */
  readonly selection: unknown
  readonly drawNote: (note: Note) => ReactNode
}

export function FilePane({ file, findings, selected, selection, drawNote }: FilePaneProps) {
  const scroller = useRef<HTMLElement>(null)
  const [opened, setOpened] = useState<readonly Span[]>([])
  const diff = diffOfFile(file)
  const { lines } = diff
  const syntax = useSyntax(diff, file)
  const hasSides = useMemo(() => lines.some(({ before }) => before) && lines.some(({ after }) => after), [lines])
  const canSplit = hasSides && file.change !== undefined && !file.cells
  const isSplit = useLayout(({ layout, isChosen }) => canSplit && isChosen && layout === 'split')

  const notes = useMemo(() => notesIn(file.path, lines, findings), [file.path, lines, findings])
  const rows = useMemo(() => rowsOf(file, lines, notes, { isSplit, opened }), [file, lines, notes, isSplit, opened])
  const own = notes.find(({ finding, isRepeat }) => finding.id === selected && !isRepeat)
  const kept = useMemo(() => rows.findIndex((row) => row.kind === 'note' && row.note === own), [rows, own])
  const headroom = window.innerHeight < SHORT_WINDOW ? 40 : 120
  const { virtualizer, drawn } = useRows({ scroller, rows, heightOf, kept, headroom })

  // The selected line is held in view while rows and the window change, until the user scrolls or works elsewhere.
  const isHeld = useRef(true)
  const release = () => {
    isHeld.current = false
  }
  const reveal = useEffectEvent(() => {
    if (own && isHeld.current) virtualizer.scrollToIndex(rowOf(rows, own), { align: 'start' })
  })
  const { width, height } = virtualizer.scrollRect ?? {}
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these asks for the selected line
  useEffect(() => {
    isHeld.current = true
  }, [selected, selection, isSplit])
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these asks for the selected line, or moves it
  useEffect(() => reveal(), [selected, selection, isSplit, notes.length, width, height])

  function open(span: Span) {
    release()
    setOpened([...opened, span])
    // The button that had the focus may go.
    scroller.current?.focus({ preventScroll: true })
  }

  function lineAt(at: number | undefined, numbers: 'before' | 'after' | 'both', isMarkable = true) {
    const line = at === undefined ? undefined : lines[at]
    const about = notes.filter(
      ({ span }) => isMarkable && at !== undefined && span && span.first <= at && at <= span.last,
    )
    const chosen = about.find(({ finding }) => finding.id === selected)
    const tier = (chosen ?? about[0])?.finding.tier
    return (
      <CodeLine
        line={line}
        syntax={syntax}
        numbers={numbers}
        countFrom={file.cells?.findLast((start) => start.line <= (line?.after ?? 0))?.line}
        tone={tier && TIERS[tier].tone}
        isSelected={chosen !== undefined}
      />
    )
  }

  function draw(row: Row): ReactNode {
    switch (row.kind) {
      case 'line':
        return lineAt(row.at, canSplit ? 'both' : file.status === 'deleted' ? 'before' : 'after')
      case 'pair':
        return (
          <div className="code-pair">
            {lineAt(row.left, 'before', row.left !== row.right)}
            {lineAt(row.right, 'after')}
          </div>
        )
      case 'gap':
        return <Gap span={row.span} total={lines.length} onOpen={row.canOpen ? open : undefined} />
      case 'cell':
        return <p className="code-divider">Cell {row.cell}</p>
      case 'note':
        return drawNote(row.note)
    }
  }

  const removed = useMemo(() => lines.filter(({ kind }) => kind === 'removed').length, [lines])
  return (
    <div className="code-pane">
      <div className="tool-bar file-bar">
        <h2>
          <Path path={file.path} />
        </h2>
        {file.status && file.status !== 'modified' && <Badge word={upperFirst(file.status)} tone="neutral" />}
        {file.change && (
          <span className="small line-counts">
            <span data-tone="success">+{file.change.added.length.toLocaleString('en-US')}</span>{' '}
            <span data-tone="danger">−{removed.toLocaleString('en-US')}</span>
          </span>
        )}
        <span className="grow" />
        {canSplit && <LayoutChoice value={isSplit ? 'split' : 'inline'} />}
      </div>
      <section
        ref={scroller}
        className="file-rows"
        aria-label={`${file.path} as submitted`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        style={{ '--digits': String(lines.length).length } as CSSProperties}
        onWheel={release}
        onFocus={release}
      >
        <div className="rows" style={{ height: virtualizer.getTotalSize() }}>
          {drawn.map(({ row, place }) => (
            <div key={row.key} {...place}>
              {draw(row)}
            </div>
          ))}
        </div>
      </section>
    </div>
  )
}
