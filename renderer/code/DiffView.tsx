import { MergeView, unifiedMergeView } from '@codemirror/merge'
import { EditorView } from '@codemirror/view'
import { useEffect, useRef, useState } from 'react'
import type { SourceFile } from '../../shared/source'
import { basics, highlight, readOnly } from './setup'

export type DiffLayout = 'inline' | 'split'

/** The default limit gives up on edits that lie far apart, and marks all that is between them. */
const diffConfig = { scanLimit: 20_000, timeout: 40 }

interface DiffViewProps {
  readonly file: SourceFile
  readonly revised: string
  readonly layout: DiffLayout
  /** The line of the revised text to scroll to. */
  readonly line?: number
  /** What the two sides are called. */
  readonly before?: string
  readonly after?: string
}

export function DiffView({
  file,
  revised,
  layout,
  line,
  before = 'as submitted',
  after = 'as revised',
}: DiffViewProps) {
  const [revisedView, setRevisedView] = useState<EditorView | null>(null)
  const container = useRef<HTMLDivElement>(null)
  const { path, text, language, kind } = file

  useEffect(() => {
    const parent = container.current ?? undefined
    const collapseUnchanged = { margin: 3, minSize: 6 }
    // Wrapped lines can put two sides out of step, but a paragraph cannot be read unwrapped.
    const wrapping = layout !== 'split' || kind === 'prose' ? EditorView.lineWrapping : []
    const left = [basics(`${path} ${before}`), readOnly, wrapping]
    const right = [basics(`${path} ${after}`), readOnly, wrapping]
    const view =
      layout === 'split'
        ? new MergeView({
            parent,
            collapseUnchanged,
            diffConfig,
            a: { doc: text, extensions: left },
            b: { doc: revised, extensions: right },
          })
        : new EditorView({
            parent,
            doc: revised,
            extensions: [
              right,
              unifiedMergeView({ original: text, mergeControls: false, collapseUnchanged, diffConfig }),
            ],
          })
    const cancel = highlight(view instanceof MergeView ? [view.a, view.b] : [view], path, language)
    setRevisedView(view instanceof MergeView ? view.b : view)
    return () => {
      cancel()
      view.destroy()
    }
  }, [path, text, language, kind, revised, layout, before, after])

  useEffect(() => {
    if (!revisedView || line === undefined || line > revisedView.state.doc.lines) return
    revisedView.requestMeasure({
      read: (view) => view.lineBlockAt(view.state.doc.line(line).from).top - (container.current?.clientHeight ?? 0) / 3,
      write: (top) => container.current?.scrollTo({ top }),
    })
  }, [revisedView, line])

  return <div ref={container} className="code diff" />
}
