import { highlightTree } from '@lezer/highlight'
import { type CSSProperties, memo, type ReactNode } from 'react'
import type { Tone } from '../ui/tone'
import type { DiffLine } from './diff-lines'
import { colours } from './setup'
import type { Syntax } from './use-syntax'

/** A minified line would be thousands of elements. */
const LONGEST_COLOURED = 2000

/** What draws nothing, or reorders what follows, and so could hide what a line does. */
const INVISIBLE = /([^\P{Cc}\t]|[\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff])/u

const spelledOut = (text: string): ReactNode =>
  INVISIBLE.test(text)
    ? text.split(INVISIBLE).map((part, index) =>
        index % 2 ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: a character has no identity but its place
          <span key={index} className="invisible-character">
            U+{part.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}
          </span>
        ) : (
          part
        ),
      )
    : text

function coloured({ kind, text, offset }: DiffLine, syntax: Syntax | undefined, from: number, to: number): ReactNode {
  const tree = kind === 'removed' ? syntax?.old : syntax?.new
  if (!tree || from >= to || text.length > LONGEST_COLOURED) return spelledOut(text.slice(from, to))
  const parts: ReactNode[] = []
  let drawn = from
  const draw = (end: number, className?: string) => {
    if (end <= drawn) return
    parts.push(
      <span key={drawn} className={className}>
        {spelledOut(text.slice(drawn, end))}
      </span>,
    )
    drawn = end
  }
  const onToken = (start: number, end: number, className: string) => {
    draw(start - offset)
    draw(Math.min(to, end - offset), className)
  }
  highlightTree(tree, colours, onToken, offset + from, offset + to)
  draw(to)
  return parts
}

/** A line that wraps goes on a little to the right of where it began. A tab would not survive the shift. */
const hangOf = (text: string) => (text.includes('\t') ? 0 : text.length - text.trimStart().length + 2)

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const

interface CodeLineProps {
  /** Undefined where one side of a split has nothing. */
  readonly line: DiffLine | undefined
  readonly syntax: Syntax | undefined
  /** Which numbers stand before it. */
  readonly numbers: 'before' | 'after' | 'both' | 'none'
  /** The line at which a notebook's cell starts, since its lines are counted from there. */
  readonly countFrom?: number
  /** Of a finding that is about this line. */
  readonly tone?: Tone
  readonly isSelected?: boolean
}

export const CodeLine = memo(({ line, syntax, numbers, countFrom = 1, tone, isSelected }: CodeLineProps) => {
  if (!line) return <div className="code-line" data-kind="absent" />
  const Text = TAGS[line.kind]
  const indent = line.text.search(/[^ \t]|$/)
  const [from = indent, to = indent] = line.changed?.map((at) => Math.max(at, indent)) ?? []
  return (
    <div className="code-line" data-kind={line.kind} data-tone={tone} data-selected={isSelected || undefined}>
      {(numbers === 'both' || numbers === 'before') && <span className="line-number">{line.before}</span>}
      {(numbers === 'both' || numbers === 'after') && (
        <span className="line-number">{line.after && line.after - countFrom + 1}</span>
      )}
      <Text className="line-text" style={{ '--hang': `${hangOf(line.text)}ch` } as CSSProperties}>
        <span className="indent">{line.text.slice(0, indent)}</span>
        {coloured(line, syntax, indent, from)}
        {from < to && <span className="changed">{coloured(line, syntax, from, to)}</span>}
        {coloured(line, syntax, to, line.text.length)}
      </Text>
    </div>
  )
})
