import type { Report } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { placeOf } from '../../shared/words'

export const fileOf = ({ plan, opened }: ReviewState, path: string | undefined): SourceFile | undefined =>
  plan?.files.find((file) => file.path === path) ?? opened.find((file) => file.path === path)

/** "orders.py:12-13", or "prices.ipynb, cell 3, line 2". */
export function whereIs(place: Pick<Report, 'file' | 'lines'>, file: SourceFile | undefined): string {
  const line = place.lines?.line ?? 0
  const cell = file?.cells?.findLast((start) => start.line <= line)
  return cell ? `${place.file}, cell ${cell.cell}, line ${line - cell.line + 1}` : placeOf(place)
}

/** "Line 12", or with the file's name but not its folder. */
export function shortPlace({ file: path, lines }: Report, plan: ReviewState['plan'], withName: boolean): string {
  const file = plan?.files.find((one) => one.path === path)
  if (withName || file?.cells) return whereIs({ file: path.slice(path.lastIndexOf('/') + 1), lines }, file)
  return lines ? `Line ${lines.line}` : 'No line'
}
