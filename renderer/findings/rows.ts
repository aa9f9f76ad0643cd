import { minBy } from 'es-toolkit'
import { byTier, type Finding, otherPlacesOf, type Report } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import type { DiffLine } from '../code/diff-lines'

/** Indices into a file's diff lines, inclusive. */
export interface Span {
  readonly first: number
  readonly last: number
}

/** One place of a finding in a file. `span` is null if it has no line there. */
export interface Note {
  readonly key: string
  readonly finding: Finding
  readonly isRepeat: boolean
  readonly span: Span | null
}

export type Row = { readonly key: string } & (
  | { readonly kind: 'line'; readonly at: number }
  | { readonly kind: 'pair'; readonly left?: number; readonly right?: number }
  | { readonly kind: 'gap'; readonly span: Span; readonly canOpen: boolean }
  | { readonly kind: 'cell'; readonly cell: number }
  | { readonly kind: 'note'; readonly note: Note }
)

const CONTEXT = 3
/** Folding fewer lines away would save no room. */
const SHORTEST_GAP = 3
/** A note stands no further below the first of its lines, so that both fit in the smallest window. */
const FURTHEST_NOTE = 5

function spanOfRemoved({ quote, lines: stood }: Report, lines: readonly DiffLine[], near: number): Span | null {
  const quoted = quote.trim().split('\n')
  const opening = quoted[0]?.trim() ?? ''
  const matches = lines.flatMap(({ kind, text }, at) => (kind === 'removed' && text.includes(opening) ? at : []))
  const first = minBy(matches, (at) => (stood ? Math.abs(at - near) : at))
  if (first === undefined) return null
  let last = first
  while (last - first + 1 < quoted.length && lines[last + 1]?.kind === 'removed') last++
  return { first, last }
}

/** Every place that these findings have in a file, the most severe first. */
export function notesIn(path: string, lines: readonly DiffLine[], findings: readonly Finding[]): Note[] {
  const indexOf: number[] = []
  for (const [at, { after }] of lines.entries()) if (after) indexOf[after] = at
  const spanOf = (report: Report): Span | null => {
    const first = report.lines ? indexOf[report.lines.line] : undefined
    const removed = report.removed ? spanOfRemoved(report, lines, first ?? lines.length) : null
    if (removed || first === undefined) return removed
    return { first, last: indexOf[report.lines?.endLine ?? 0] ?? first }
  }
  return findings
    .toSorted(byTier)
    .flatMap((finding) =>
      [finding, ...otherPlacesOf(finding)].flatMap((place, index) =>
        place.file === path ? { key: `${finding.id} ${index}`, finding, isRepeat: index > 0, span: spanOf(place) } : [],
      ),
    )
}

const [FOLDED, DRAWN, WITHHELD] = [0, 1, 2]

/** A change shows its own lines, the findings' lines and a little around both. A whole file shows all. */
function visibility(file: Shape, lines: readonly DiffLine[], notes: readonly Note[], opened: readonly Span[]) {
  const states = new Uint8Array(lines.length).fill(file.change ? FOLDED : DRAWN)
  const draw = (first: number, last: number, context: number) =>
    states.fill(DRAWN, Math.max(0, first - context), last + context + 1)
  for (const [at, { kind }] of lines.entries()) if (kind !== 'same') draw(at, at, CONTEXT)
  for (const { span } of notes) if (span) draw(span.first, span.last, CONTEXT)
  for (const { first, last } of opened) draw(first, last, 0)
  if (!file.shown) return states
  let next = 0
  for (const [at, { after }] of lines.entries()) {
    if (after === null) continue
    while ((file.shown[next]?.endLine ?? after) < after) next++
    states[at] = (file.shown[next]?.line ?? Number.POSITIVE_INFINITY) <= after ? DRAWN : WITHHELD
  }
  return states
}

type Shape = Pick<SourceFile, 'change' | 'shown' | 'cells'>

interface Choices {
  readonly isSplit: boolean
  /** Context that the user has unfolded. */
  readonly opened: readonly Span[]
}

/** A file from top to bottom: findings with no line, then its lines, with each finding under its own. */
export function rowsOf(file: Shape, lines: readonly DiffLine[], notes: readonly Note[], choices: Choices): Row[] {
  const states = visibility(file, lines, notes, choices.opened)
  const cells = new Map(file.cells?.map(({ cell, line }) => [line, cell]))
  const under = new Map<number, Row[]>()
  for (const note of notes) {
    const at = note.span ? Math.min(note.span.last, note.span.first + FURTHEST_NOTE) : -1
    under.set(at, [...(under.get(at) ?? []), { kind: 'note', key: `note ${note.key}`, note }])
  }
  const rows: Row[] = []
  const addNotes = (at?: number) => at !== undefined && rows.push(...(under.get(at) ?? []))
  const endOfRun = (from: number, goesOn: (at: number) => boolean) => {
    let end = from
    while (end < lines.length && goesOn(end)) end++
    return end
  }

  addNotes(-1)
  for (let at = 0; at < lines.length; ) {
    const state = states[at]
    const end = state === DRAWN ? at : endOfRun(at, (other) => states[other] === state)
    if (state === WITHHELD || end - at >= SHORTEST_GAP) {
      rows.push({ kind: 'gap', key: `gap ${at}`, span: { first: at, last: end - 1 }, canOpen: state === FOLDED })
      while (at < end) addNotes(at++)
      continue
    }
    const cell = cells.get(lines[at]?.after ?? 0)
    if (cell !== undefined) rows.push({ kind: 'cell', key: `cell ${at}`, cell })
    if (!choices.isSplit || lines[at]?.kind === 'same') {
      const key = String(at)
      rows.push(choices.isSplit ? { kind: 'pair', key, left: at, right: at } : { kind: 'line', key, at })
      addNotes(at++)
      continue
    }
    const added = endOfRun(at, (other) => lines[other]?.kind === 'removed')
    const after = endOfRun(added, (other) => lines[other]?.kind === 'added')
    for (let step = 0; step < Math.max(added - at, after - added); step++) {
      const left = at + step < added ? at + step : undefined
      const right = added + step < after ? added + step : undefined
      rows.push({ kind: 'pair', key: String(right ?? left), left, right })
      addNotes(left)
      addNotes(right)
    }
    at = after
  }
  return rows
}

/** The row to bring into view for a note: that of its first line, or else its own. */
export function rowOf(rows: readonly Row[], { span, key }: Note): number {
  const at = span?.first ?? -1
  return rows.findIndex(
    (row) =>
      (row.kind === 'line' && row.at === at) ||
      (row.kind === 'pair' && (row.left === at || row.right === at)) ||
      (row.kind === 'note' && row.note.key === key),
  )
}
