/** `count(2, 'blocker')` is "2 blockers". */
export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`

/** A name with a line break in it must not pass for two lines of a report. */
export const oneLine = (name: string): string =>
  name.replace(/[\n\r\u2028\u2029]/g, (end) => (end === '\r' ? '\\r' : '\\n'))

/** "orders.py:12-13", or the path alone for a finding with no line. */
export function placeOf({ file, lines }: { file: string; lines: { line: number; endLine: number } | null }): string {
  if (!lines) return oneLine(file)
  return `${oneLine(file)}:${lines.line}${lines.endLine > lines.line ? `-${lines.endLine}` : ''}`
}

export const LOOKED_FOR: Readonly<Record<string, string>> = {
  file: 'the file',
  search: 'a search for',
  definition: 'the definition of',
  callers: 'the uses of',
  history: 'the history of',
}

export const describeLookUps = (lookUps: readonly { kind: string; target: string }[]): string =>
  lookUps.map(({ kind, target }) => `${LOOKED_FOR[kind]} ${target}`).join('; ')
