import type { Extension, Range, Text } from '@codemirror/state'
import { Decoration, EditorView, lineNumbers, WidgetType } from '@codemirror/view'
import type { SourceFile } from '../../shared/source'
import { count } from '../../shared/words'

export type SourceShape = Pick<SourceFile, 'change' | 'shown' | 'cells'>

class TextBlock extends WidgetType {
  constructor(
    private readonly tag: 'div' | 'del',
    private readonly className: string,
    private readonly textContent: string,
  ) {
    super()
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement(this.tag), { className: this.className, textContent: this.textContent })
  }
}

const addedLine = Decoration.line({ class: 'added-line' })

/** Draws what a change added and removed and where cells start, and hides the lines that are not under review. */
export function sourceMarks(doc: Text, { change, shown, cells }: SourceShape): Extension {
  const marks: Range<Decoration>[] = []
  const above = (line: number, widget: TextBlock) => {
    const isPastEnd = line > doc.lines
    const at = isPastEnd ? doc.length : doc.line(Math.max(1, line)).from
    marks.push(Decoration.widget({ widget, block: true, side: isPastEnd ? 1 : -1 }).range(at))
  }
  for (const line of change?.added ?? []) if (line <= doc.lines) marks.push(addedLine.range(doc.line(line).from))
  for (const { before, text } of change?.removed ?? []) above(before, new TextBlock('del', 'removed-lines', text))
  for (const { cell, line } of cells ?? []) above(line, new TextBlock('div', 'code-divider', `Cell ${cell}`))

  let first = 1
  for (const { line, endLine } of shown ? [...shown, { line: doc.lines + 1, endLine: doc.lines }] : []) {
    const last = Math.min(line - 1, doc.lines)
    const isOnlyTheFinalLineEnd = first === doc.lines && doc.line(first).length === 0
    if (first <= last && !isOnlyTheFinalLineEnd) {
      const widget = new TextBlock('div', 'code-divider', `${count(last - first + 1, 'line')} not under review`)
      marks.push(Decoration.replace({ widget, block: true }).range(doc.line(first).from, doc.line(last).to))
    }
    first = endLine + 1
  }

  const inCell = (line: number) => String(line + 1 - (cells?.findLast((start) => start.line <= line)?.line ?? 1))
  return [
    EditorView.decorations.of(Decoration.set(marks, true)),
    change ? EditorView.contentAttributes.of({ class: 'in-change' }) : [],
    cells ? lineNumbers({ formatNumber: inCell }) : [],
  ]
}
