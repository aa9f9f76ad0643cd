import { sortedLastIndex } from 'es-toolkit/compat'
import type { LineRange } from './source'

export const toLf = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)

/** Without any white space, so that code which was only laid out anew compares as equal. */
export const squashed = (text: string): string => text.replace(/\s+/g, '')

/** Each line keeps its own line end, so joining them gives the text back. */
export const splitLines = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []

/** The offset at which each line starts, then the text's length. */
export function lineOffsets(text: string): number[] {
  const offsets = [0]
  for (const lineEnd = /\r\n?|\n/g; lineEnd.test(text); ) offsets.push(lineEnd.lastIndex)
  if (offsets.at(-1) !== text.length) offsets.push(text.length)
  return offsets
}

/** The lines that hold the characters from `from` up to `to`, given the text's `lineOffsets`. */
export function linesAt(offsets: readonly number[], { from, to }: { from: number; to: number }): LineRange {
  const lineAt = (offset: number) => Math.max(1, Math.min(offsets.length - 1, sortedLastIndex(offsets, offset)))
  return { line: lineAt(from), endLine: lineAt(Math.max(from, to - 1)) }
}

export const lineCount = (ranges: readonly LineRange[]): number =>
  ranges.reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0)

/** Lines between two ranges: 0 if they overlap, 1 if they are neighbours. */
export const gapBetween = (a: LineRange, b: LineRange): number => Math.max(0, a.line - b.endLine, b.line - a.endLine)

export const textOfLines = (
  text: string,
  { line, endLine }: LineRange,
  offsets: readonly number[] = lineOffsets(text),
): string => toLf(text.slice(offsets[line - 1] ?? text.length, offsets[endLine])).replace(/\n$/, '')

/** The same lines as the fewest ranges, in order. */
export function joinRanges(ranges: readonly LineRange[]): LineRange[] {
  const joined: LineRange[] = []
  for (const { line, endLine } of ranges.toSorted((a, b) => a.line - b.line)) {
    const last = joined.at(-1)
    if (last && line <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine)
    else joined.push({ line, endLine })
  }
  return joined
}

/** Like `lineOffsets`, but as git counts: a lone CR ends no line, unless the text has no other line end. */
export function gitLineOffsets(text: string): number[] {
  return lineOffsets(text.includes('\n') ? text.replace(/\r(?!\n)/g, ' ') : text)
}

/** Whether a file is a stored text as git checks it out, which may be with CRLF line ends. */
export const isCheckoutOf = (onDisk: string, stored: string): boolean =>
  onDisk === stored || onDisk.replaceAll('\r\n', '\n') === stored
