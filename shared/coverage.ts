import { joinRanges } from './lines'
import type { LineRange } from './source'
import type { ReviewState } from './state'

export interface Coverage {
  readonly path: string
  /** Lines that every reviewer chosen for them finished reading. */
  readonly read: LineRange[]
  /** Lines that should have been read, and were not. For a change, lines far from it are in neither list. */
  readonly unread: LineRange[]
}

export function coverageOf({ plan, pieces, piecesRead, leftOut }: ReviewState): Coverage[] {
  const byPath = new Map(plan?.files.map(({ path }) => [path, { read: [] as LineRange[], unread: [] as LineRange[] }]))
  const wasRead = new Set(piecesRead)
  for (const [index, piece] of [...pieces, leftOut].entries()) {
    for (const { path, ranges } of piece) byPath.get(path)?.[wasRead.has(index) ? 'read' : 'unread'].push(...ranges)
  }
  return [...byPath].map(([path, { read, unread }]) => ({ path, read: joinRanges(read), unread: joinRanges(unread) }))
}
