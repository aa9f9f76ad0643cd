import { memoize, sumBy } from 'es-toolkit'
import { type Edit, splicesOf } from '../../shared/edit'
import { gapBetween, gitLineOffsets, joinRanges, lineCount, linesAt, splitLines } from '../../shared/lines'
import type { FileChange, LineRange, SourceFile } from '../../shared/source'
import { offsetsOf } from './draft'

export const oncePerFile = <Value>(compute: (file: SourceFile) => Value) =>
  memoize(compute, { cache: new WeakMap() as Map<SourceFile, Value> })

/** The added lines, and the lines on either side of lines that were only removed. */
export const changedRanges = oncePerFile(({ change }): LineRange[] => {
  const isAdded = new Set(change?.added)
  return joinRanges([
    ...[...isAdded].map((line) => ({ line, endLine: line })),
    ...(change?.removed ?? []).flatMap(({ before }) =>
      isAdded.has(before) ? [] : { line: Math.max(1, before - 1), endLine: before },
    ),
  ])
})

export interface RemovedLine {
  /** Without its line end. */
  readonly text: string
  /** Among the file's removed lines, from 1. */
  readonly ordinal: number
  /** The line of the new file that now follows it. */
  readonly before: number
}

export const removedLinesOf = oncePerFile(({ change }): RemovedLine[] =>
  (change?.removed ?? [])
    .flatMap(({ before, text }) => text.split('\n').map((text) => ({ text, before })))
    .map((line, index) => ({ ...line, ordinal: index + 1 })),
)

/** The file's text, or what it held before the change if nothing of it is left. */
export const lastKnownText = ({ text, change }: Pick<SourceFile, 'text' | 'change'>): string =>
  text.trim() || !change ? text : change.removed.map((run) => `${run.text}\n`).join('')

export const touchesChange = (file: SourceFile, lines: LineRange): boolean =>
  !file.change || changedRanges(file).some((range) => gapBetween(range, lines) === 0)

export const isOnAddedLine = ({ change }: Pick<SourceFile, 'change'>, { line, endLine }: LineRange): boolean =>
  !change || change.added.some((added) => line <= added && added <= endLine)

/** `lines` count in the text as submitted. */
export const touchesEdit = (file: SourceFile, edits: readonly Edit[], lines: LineRange): boolean =>
  splicesOf(edits, file.path).some((splice) => gapBetween(linesAt(offsetsOf(file), splice), lines) === 0)

const changedLinesIn = oncePerFile((file) => {
  if (file.change) return file.change.added.length + removedLinesOf(file).length
  return file.shown ? lineCount(file.shown) : splitLines(file.text).length
})

export const changedLineCount = (files: readonly SourceFile[]): number => sumBy(files, (file) => changedLinesIn(file))

const gitOffsetsOf = oncePerFile(({ text }) => gitLineOffsets(text))

/** A line's number for programs and editors. Within a review a lone CR ends a line, as it does for the parsers. */
export function lineInGit(file: SourceFile, line: number): number {
  const from = offsetsOf(file)[line - 1]
  return from === undefined || from >= file.text.length ? line : linesAt(gitOffsetsOf(file), { from, to: from }).line
}

/** What a review is about in a file, line by line: what the change adds and removes, or else all that is shown. */
export const linesAtStake = oncePerFile((file): string[] => {
  const lines = splitLines(file.text).map((line) => line.trimEnd())
  if (file.change)
    return [
      ...file.change.added.flatMap((line) => lines[line - 1] ?? []),
      ...removedLinesOf(file).map(({ text }) => text),
    ]
  return file.shown?.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine)) ?? lines
})

/** A whole file as it was before a change. */
export function oldSideOf(text: string, { added, removed }: FileChange): string {
  const [isAdded, runs] = [new Set(added), new Map(removed.map(({ before, text }) => [before, `${text}\n`]))]
  return [...splitLines(text), '']
    .map((line, at) => (runs.get(at + 1) ?? '') + (isAdded.has(at + 1) ? '' : line))
    .join('')
}
