import type { ResultFinding, ReviewResult } from '../../shared/result'
import type { LineRange } from '../../shared/source'
import { count, placeOf } from '../../shared/words'

/** "1-40, 52". */
export const describeRanges = (ranges: readonly LineRange[]): string =>
  ranges.map(({ line, endLine }) => (endLine > line ? `${line}-${endLine}` : line)).join(', ')

/** "orders.py:12-13", or "prices.ipynb, cell 3, line 2". */
export function placeInResult({ file, line, end_line, cell, cell_line }: ResultFinding): string {
  if (cell !== undefined) return `${file}, cell ${cell}, line ${cell_line}`
  return placeOf({ file, lines: line === null ? null : { line, endLine: end_line ?? line } })
}

/** A line of totals, then one for each file that was read in part or, if others were read, not at all. */
export function describeCoverage({ coverage }: ReviewResult): string[] {
  const size = (ranges: readonly LineRange[]) => ranges.reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0)
  const read = size(coverage.flatMap((file) => file.read))
  const unread = size(coverage.flatMap((file) => file.unread))
  const gaps = read > 0 ? coverage.filter((file) => file.unread.length > 0) : []
  return [
    `Reviewers read ${read.toLocaleString('en-US')} of ${count(read + unread, 'line')} in ${count(coverage.length, 'file')}.`,
    ...gaps.map((file) => `Not read: ${file.path} ${describeRanges(file.unread)}`),
  ]
}
