import { sumBy } from 'es-toolkit'
import { type Edit, splicesOf } from '../../shared/edit'
import { gapBetween, joinRanges, lineOffsets, linesAt, splitLines } from '../../shared/lines'
import type { FileChange, LineRange, SourceFile } from '../../shared/source'
import { outlineOf } from '../project/outline'

/** A changed file or an enclosing function of up to this many lines is read whole. */
const WHOLE_LINES = 150
const CONTEXT_LINES = 12
/** Of the top of a file, where its imports are. */
const HEAD_LINES = 40

export const lengthOf = ({ line, endLine }: LineRange): number => endLine - line + 1

/** The added lines, and the lines on either side of lines that were only removed. */
function changedRanges({ added, removed }: FileChange): LineRange[] {
  const isAdded = new Set(added)
  return joinRanges([
    ...added.map((line) => ({ line, endLine: line })),
    ...removed.flatMap(({ before }) => (isAdded.has(before) ? [] : { line: Math.max(1, before - 1), endLine: before })),
  ])
}

export const touchesChange = ({ change }: SourceFile, lines: LineRange): boolean =>
  !change || changedRanges(change).some((range) => gapBetween(range, lines) === 0)

export const isOnAddedLine = ({ change }: SourceFile, { line, endLine }: LineRange): boolean =>
  !change || change.added.some((added) => line <= added && added <= endLine)

/** `lines` count in the text as submitted. */
export function touchesEdit({ path, text }: SourceFile, edits: readonly Edit[], lines: LineRange): boolean {
  const splices = splicesOf(edits, path)
  const offsets = splices.length > 0 ? lineOffsets(text) : []
  return splices.some((splice) => gapBetween(linesAt(offsets, splice), lines) === 0)
}

export const changedLineCount = (files: readonly SourceFile[]): number =>
  sumBy(files, ({ text, change, shown }) => {
    if (change) return change.added.length + sumBy(change.removed, (run) => run.text.split('\n').length)
    return shown ? sumBy(shown, lengthOf) : splitLines(text).length
  })

/** What a reviewer should see of a file: all of it, or each change within its function, below the imports. */
export function rangesToRead(file: SourceFile): LineRange[] {
  if (file.shown) return file.shown
  const last = splitLines(file.text).length
  if (!file.change || last <= WHOLE_LINES) return [{ line: 1, endLine: last }]

  const outline = outlineOf(file)
  const changes = changedRanges(file.change)
  const enclosing: LineRange[] = []
  let next = 0
  for (const block of outline) {
    while ((changes[next]?.endLine ?? last) < block.line) next += 1
    const change = changes[next]
    if (!change || change.line > block.endLine) continue
    enclosing.push(lengthOf(block) <= WHOLE_LINES ? block : { line: block.line, endLine: block.line + 2 })
  }
  return joinRanges([
    { line: 1, endLine: Math.max(1, Math.min(HEAD_LINES, (outline[0]?.line ?? last) - 1)) },
    ...enclosing,
    ...changes.map(({ line, endLine }) => ({
      line: Math.max(1, line - CONTEXT_LINES),
      endLine: Math.min(last, endLine + CONTEXT_LINES),
    })),
  ])
}
