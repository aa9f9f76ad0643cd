/** `count(2, 'blocker')` is "2 blockers". */
export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`

/** "orders.py:12-13", or the path alone for a finding with no line. */
export function placeOf({ file, lines }: { file: string; lines: { line: number; endLine: number } | null }): string {
  if (!lines) return file
  return `${file}:${lines.line}${lines.endLine > lines.line ? `-${lines.endLine}` : ''}`
}
