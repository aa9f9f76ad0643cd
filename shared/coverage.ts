import { sumBy } from 'es-toolkit'
import { joinRanges, lineCount } from './lines'
import type { LineRange } from './source'
import type { ReviewState } from './state'
import { count } from './words'

export interface Coverage {
  readonly path: string
  /** Lines that every reviewer chosen for them finished reading. */
  readonly read: LineRange[]
  /** Lines that should have been read, and were not. For a change, lines far from it are in neither list. */
  readonly unread: LineRange[]
  /** How many of the lines that the change removes are of each kind. */
  readonly removed_lines: { read: number; unread: number }
  /** How many of the unread lines, removed ones too, some of their reviewers did finish. Absent for none. */
  partly_read?: number
}

type Reading = Pick<ReviewState, 'plan' | 'pieces' | 'piecesRead' | 'piecesPartlyRead' | 'leftOut'>

export function coverageOf({ plan, pieces, piecesRead, piecesPartlyRead, leftOut }: Reading): Coverage[] {
  const nothing = (path: string): Coverage => ({ path, read: [], unread: [], removed_lines: { read: 0, unread: 0 } })
  const byPath = new Map(plan?.files.map(({ path }) => [path, nothing(path)]))
  const wasRead = new Set(piecesRead)
  const wasPartlyRead = new Set(piecesPartlyRead)
  for (const [index, piece] of [...pieces, leftOut].entries()) {
    const kind = wasRead.has(index) ? 'read' : 'unread'
    for (const { path, ranges, removed = [] } of piece) {
      const file = byPath.get(path) ?? nothing(path)
      file[kind].push(...ranges)
      file.removed_lines[kind] += lineCount(removed)
      if (wasPartlyRead.has(index)) file.partly_read = (file.partly_read ?? 0) + lineCount(ranges) + lineCount(removed)
    }
  }
  return [...byPath.values()].map((file) => ({ ...file, read: joinRanges(file.read), unread: joinRanges(file.unread) }))
}

/** Removed lines count too. */
export const linesThatAre = (kind: 'read' | 'unread', file: Coverage): number =>
  lineCount(file[kind]) + file.removed_lines[kind]

export function describeReading(coverage: readonly Coverage[]): string {
  const [read = 0, unread = 0] = (['read', 'unread'] as const).map((kind) =>
    sumBy(coverage, (file) => linesThatAre(kind, file)),
  )
  const removed = sumBy(coverage, ({ removed_lines }) => removed_lines.read + removed_lines.unread)
  const among = removed > 0 ? `, counting ${count(removed, 'removed line')}` : ''
  const partly = sumBy(coverage, ({ partly_read = 0 }) => partly_read)
  const but = partly > 0 ? `, but not every reviewer finished ${partly.toLocaleString('en-US')} of them` : ''
  return `Reviewers read ${(read + partly).toLocaleString('en-US')} of ${count(read + unread, 'line')} in ${count(coverage.length, 'file')}${among}${but}`
}

/** "1-40, 52 and 3 removed lines". */
export function describeLines(ranges: readonly LineRange[], removed = 0): string {
  const listed = ranges.map(({ line, endLine }) => (endLine > line ? `${line}-${endLine}` : line)).join(', ')
  return [listed, removed > 0 && count(removed, 'removed line')].filter(Boolean).join(' and ')
}
