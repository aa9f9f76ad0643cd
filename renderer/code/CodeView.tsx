import { Compartment, EditorState } from '@codemirror/state'
import { Decoration, EditorView } from '@codemirror/view'
import { useEffect, useRef, useState } from 'react'
import type { LineRange } from '../../shared/source'
import type { Tone } from '../ui/tone'
import { basics, highlight, readOnly } from './setup'
import { type SourceShape, sourceMarks } from './source-marks'

const marks = new Compartment()
const markedLine = Decoration.line({ class: 'marked-line' })

interface CodeViewProps {
  readonly file: SourceShape & { readonly path: string; readonly text: string; readonly language?: string }
  readonly marked?: LineRange | null
  readonly tone?: Tone
}

export function CodeView({ file, marked, tone = 'accent' }: CodeViewProps) {
  const { path, text, language, change, shown, cells } = file
  const parent = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<EditorView | null>(null)

  useEffect(() => {
    const { doc } = EditorState.create({ doc: text })
    const extensions = [
      basics(`${path} as submitted`),
      readOnly,
      EditorView.lineWrapping,
      sourceMarks(doc, { change, shown, cells }),
      marks.of([]),
    ]
    const created = new EditorView({ parent: parent.current ?? undefined, doc, extensions })
    const cancel = highlight([created], path, language)
    setView(created)
    return () => {
      cancel()
      created.destroy()
    }
  }, [path, text, language, change, shown, cells])

  useEffect(() => {
    if (!view) return
    const { doc } = view.state
    const starts: number[] = []
    if (marked) {
      for (let line = marked.line; line <= Math.min(marked.endLine, doc.lines); line++) starts.push(doc.line(line).from)
    }
    const decorations = EditorView.decorations.of(Decoration.set(starts.map((from) => markedLine.range(from))))
    view.dispatch({ effects: marks.reconfigure(decorations) })
    const [first] = starts
    if (first === undefined) return
    // `scrollIntoView` would also scroll the panes around this one, and take the verdict out of sight.
    view.requestMeasure({
      read: () => view.lineBlockAt(first).top - view.scrollDOM.clientHeight / 4,
      write: (top) => view.scrollDOM.scrollTo({ top }),
    })
  }, [view, marked])

  return <div ref={parent} className="code" data-tone={tone} />
}
