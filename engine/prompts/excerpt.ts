import { groupBy } from 'es-toolkit'
import { toLf } from '../../shared/lines'
import type { SourceFile } from '../../shared/source'
import type { DraftLine } from '../editing/draft'
import { fenced, inline } from './markup'

const MARK_LINES = /^@{2,} (?:removed\n[\s\S]*?(?=^@{2,} |(?![\s\S]))|(?:added|unchanged|lines left out)(?:\n|$))/gm

/** What a model copied from an excerpt, as it stands in the file. */
export const withoutMarks = (text: string): string => toLf(text).replace(MARK_LINES, '')

/**
 * Some lines of a file, for a model to read. A change is marked on lines of its own, not with a diff's `+` and `-`, so
 * that the code can be quoted exactly:
 *
 *     @@ removed
 *         return total
 *     @@ added
 *         return round(total)
 *     @@ unchanged
 */
export function renderExcerpt(file: SourceFile, visible: readonly DraftLine[], lastLine: number): string {
  const change = file.status === 'added' ? undefined : file.change
  // More signs than any line of the code starts with, so that code cannot pass for a mark.
  const sign = '@'.repeat(visible.reduce((most, { text }) => Math.max(most, /^@*/.exec(text)?.[0].length ?? 0), 1) + 1)
  const added = new Set(change?.added)
  const removedBefore = groupBy(change?.removed ?? [], ({ before }) => before)

  const out: string[] = []
  let section = 'unchanged'
  let isMarked = false
  const write = (kind: string, text: string) => {
    if (kind !== section) out.push(`${sign} ${kind}\n`)
    isMarked ||= kind !== section
    section = kind
    out.push(text.endsWith('\n') || !text ? text : `${text}\n`)
  }
  const writeRemoved = (before: number) => {
    for (const { text } of removedBefore[before] ?? []) write('removed', `${text.replace(/^@/gm, ' @')}\n`)
    delete removedBefore[before]
  }

  let previous: DraftLine | undefined
  for (const line of visible) {
    if (line.number !== (previous?.number ?? 0) + 1) {
      if (previous) writeRemoved(previous.origin + 1)
      write('lines left out', '')
    }
    writeRemoved(line.origin)
    write(change && (line.isEdited || added.has(line.origin)) ? 'added' : 'unchanged', toLf(line.text))
    previous = line
  }
  writeRemoved((previous?.origin ?? 0) + 1)
  if (previous && previous.number < lastLine) write('lines left out', '')

  const note =
    file.status === 'added' ? ' (new)' : isMarked ? ` (lines that start with "${sign} " are marks, not part of it)` : ''
  return `File: ${inline(file.path)}${note}\n${fenced(out.join(''), file.language)}`
}
