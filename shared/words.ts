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

const IRREGULAR_LOOK_UPS = new Map([
  ['file', 'the file'],
  ['search', 'a search for'],
  ['callers', 'the uses of'],
])

/** What stands before a look-up's target, such as "the definition of". */
export const lookedFor = (kind: string): string => IRREGULAR_LOOK_UPS.get(kind) ?? `the ${kind} of`

export const describeLookUps = (lookUps: readonly { kind: string; target: string }[]): string =>
  lookUps.map(({ kind, target }) => `${lookedFor(kind)} ${target}`).join('; ')
