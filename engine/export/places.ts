import { describeLines, describeReading, linesThatAre } from '../../shared/coverage'
import type { ResultFinding, ResultPlace, ReviewResult } from '../../shared/result'
import { placeOf } from '../../shared/words'

/** "orders.py:12-13", or "prices.ipynb, cell 3, line 2". */
export function placeInResult({ file, line, end_line, cell, cell_line }: ResultPlace): string {
  if (cell !== undefined) return `${file}, cell ${cell}, line ${cell_line}`
  return placeOf({ file, lines: line === null ? null : { line, endLine: end_line ?? line } })
}

/** A line of totals, then one for each file that was read in part or, if others were read, not at all. */
export function describeCoverage({ coverage }: ReviewResult): string[] {
  const isAnyRead = coverage.some((file) => linesThatAre('read', file) > 0 || file.partly_read)
  const gaps = coverage.filter((file) => isAnyRead && linesThatAre('unread', file) > 0)
  return [
    `${describeReading(coverage)}.`,
    ...gaps.map(
      ({ path, unread, removed_lines, partly_read }) =>
        `Not read${partly_read ? ' by every reviewer' : ''}: ${path} ${describeLines(unread, removed_lines.unread)}`,
    ),
  ]
}

/** "Also at pay.py:3". A repeat that has more to say than the finding's title, such as another name, gives its own. */
export function describeOtherPlaces({ file, title, other_places }: ResultFinding): string {
  const places = other_places.map((place) => {
    const where = placeInResult({ ...place, end_line: place.line })
    return place.file === file && place.title !== title ? `${where} (${place.title})` : where
  })
  return places.length > 0 ? `Also at ${places.join(', ')}` : ''
}
