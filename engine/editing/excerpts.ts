import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff'
import { toLf } from '../../shared/lines'

/** A longer line beside an edit could leave a model no room for the edit itself. */
const LONGEST_CONTEXT = 1000

const shortened = (line: string) =>
  line[0] === ' ' && line.length > LONGEST_CONTEXT ? `${line.slice(0, LONGEST_CONTEXT)}…` : line

const hunksOf = (before: string, after: string) =>
  structuredPatch('', '', toLf(before), toLf(after), '', '', { context: 3 }).hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map(shortened),
  }))

/** The parts that differ, as they stand in each text, with nothing to say which is the newer. */
export function differingParts(before: string, after: string): { before: string; after: string } {
  const hunks = hunksOf(before, after)
  const side = (sign: string) =>
    hunks
      .map(({ lines }) =>
        lines.flatMap((line) => (line[0] === ' ' || line[0] === sign ? line.slice(1) : [])).join('\n'),
      )
      .join('\n⋮\n')
  return { before: side('-'), after: side('+') }
}

/** A diff for a model to read; empty if the texts are the same. */
export function readableDiff(path: string, before: string, after: string): string {
  const patch = { hunks: hunksOf(before, after), oldFileName: path, newFileName: path, oldHeader: '', newHeader: '' }
  return patch.hunks.length ? formatPatch(patch, FILE_HEADERS_ONLY) : ''
}
