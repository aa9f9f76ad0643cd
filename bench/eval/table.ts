import { unzip } from 'es-toolkit'

/** Columns padded to line up: the first to the left, the figures to the right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => cell.toLocaleString('en-US')))
  const widths = unzip(cells).map((column) => Math.max(...column.map((cell) => cell.length)))
  const pad = (cell: string, column: number) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column] ?? 0)
  return cells.map((row) => `${row.map(pad).join('   ').trimEnd()}\n`).join('')
}

export const outOf = (part: number, whole: number): string => `${part} of ${whole}`

export const howMany = <Item>(items: readonly Item[], test: (item: Item) => unknown): number =>
  items.filter(test).length
