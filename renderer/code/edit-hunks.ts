import { diffArrays } from 'diff'
import { applySplices, type Splice } from '../../shared/edit'
import { lineOffsets, linesAt, splitLines, toLf } from '../../shared/lines'
import type { FileChange } from '../../shared/source'
import { type Diff, diffOf } from './diff-lines'

const linesIn = (text: string) => splitLines(toLf(text)).map((line) => line.replace(/\n$/, ''))

function changeBetween(before: string, after: string): FileChange {
  const change: FileChange = { added: [], removed: [] }
  let line = 1
  for (const { added, removed, value } of diffArrays(linesIn(before), linesIn(after))) {
    if (removed) change.removed.push({ before: line, text: value.join('\n') })
    else for (const end = line + value.length; line < end; line++) if (added) change.added.push(line)
  }
  return change
}

/** The lines that splices touch, as one small diff for each place. The splices must be in order. */
export function hunksOf(text: string, splices: readonly Splice[]): Diff[] {
  const offsets = lineOffsets(text)
  const places: { line: number; endLine: number; splices: Splice[] }[] = []
  for (const splice of splices) {
    const lines = linesAt(offsets, splice)
    // One that takes away a line end joins the next line to its own.
    const left = text.charAt(splice.from - 1) + splice.insert
    const joins = offsets[lines.endLine] === splice.to && /[^\r\n]$/.test(left)
    const endLine = lines.endLine + Number(joins)
    // What is only put in between two lines shows both of them.
    const line = Math.max(1, lines.line - Number(splice.to === offsets[lines.line - 1]))
    const last = places.at(-1)
    if (last && line <= last.endLine + 2) Object.assign(last, { endLine }).splices.push(splice)
    else places.push({ line, endLine, splices: [splice] })
  }
  return places.map(({ line, endLine, splices }) => {
    const start = offsets[line - 1] ?? 0
    const before = text.slice(start, offsets[endLine])
    const after = applySplices(
      before,
      splices.map(({ from, to, insert }) => ({ from: from - start, to: to - start, insert })),
    )
    return diffOf({ text: after, change: changeBetween(before, after) }, line)
  })
}
