import { MergeView, unifiedMergeView } from '@codemirror/merge'
import { EditorView } from '@codemirror/view'
import { useEffect, useRef } from 'react'
import type { SourceFile } from '../../shared/source'
import { basics, highlight, readOnly } from './setup'

/** An `excerpt` is inline, with hardly any context. */
export type DiffLayout = 'inline' | 'split' | 'excerpt'

export function DiffView({ file, revised, layout }: { file: SourceFile; revised: string; layout: DiffLayout }) {
  const container = useRef<HTMLDivElement>(null)
  const { path, text, language } = file

  useEffect(() => {
    const parent = container.current ?? undefined
    const collapseUnchanged = layout === 'excerpt' ? { margin: 1, minSize: 2 } : { margin: 3, minSize: 6 }
    const before = [basics(`${path} as submitted`), readOnly]
    const after = [basics(`${path} as revised`), readOnly]
    const view =
      layout === 'split'
        ? new MergeView({
            parent,
            collapseUnchanged,
            a: { doc: text, extensions: before },
            b: { doc: revised, extensions: after },
          })
        : new EditorView({
            parent,
            doc: revised,
            extensions: [after, unifiedMergeView({ original: text, mergeControls: false, collapseUnchanged })],
          })
    const cancel = highlight(view instanceof MergeView ? [view.a, view.b] : [view], path, language)
    return () => {
      cancel()
      view.destroy()
    }
  }, [path, text, language, revised, layout])

  return <div ref={container} className="code diff" />
}
