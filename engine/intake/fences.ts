import { splitLines, toLf } from '../../shared/lines'

export interface Fence {
  readonly label: string
  /** Of the body's first line, 1-based. */
  readonly line: number
  /** The column of its marker. */
  readonly indent: number
  /** With their line ends. */
  readonly body: string[]
}

interface Parts {
  readonly fences: Fence[]
  /** The lines around the fences, trimmed, without blank ones and hunks. */
  readonly prose: string[]
  /** All that is not fenced, as it stands. */
  readonly unfenced: string[]
}

const OPENING = /^([ \t]*(?:(?:[-*]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})[ \t]*([\w+#./-]*)/

export const withoutIndent = (line: string, indent: number): string =>
  line.slice(0, indent).replace(/^[ \t]+/, '') + line.slice(indent)

/** Markdown lexers give no line numbers and rewrite tabs, and both matter here. A fence left open runs to the end. */
export function splitAtFences(text: string): Parts {
  const parts: Parts = { fences: [], prose: [], unfenced: [] }
  let open: { marker: string; fence: Fence } | undefined
  // The diff of a Markdown file has fences among its lines.
  let isInHunk = false
  for (const [index, line] of splitLines(text.includes('\n') ? text : toLf(text)).entries()) {
    const trimmed = line.trim()
    const unindented = withoutIndent(line, open?.fence.indent ?? 0)
    isInHunk = unindented.startsWith('@@ -') || (isInHunk && /^([ +\\-]|\s*$)/.test(unindented))
    const opening = open || isInHunk ? null : OPENING.exec(line)
    if (opening) {
      const [, before = '', marker = '', label = ''] = opening
      open = { marker, fence: { label: label.toLowerCase(), line: index + 2, indent: before.length, body: [] } }
      parts.fences.push(open.fence)
    } else if (!open) {
      parts.unfenced.push(line)
      if (trimmed && !isInHunk) parts.prose.push(trimmed)
    } else if (!isInHunk && trimmed.startsWith(open.marker) && /^[`~]+$/.test(trimmed)) open = undefined
    else open.fence.body.push(line)
  }
  return parts
}
