import { EditorView } from '@codemirror/view'
import { useEffect, useRef } from 'react'
import { basics, highlight, readOnly } from './setup'

export function CodeView({ file: { path, text } }: { file: { readonly path: string; readonly text: string } }) {
  const parent = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const extensions = [basics(`${path} as submitted`), readOnly, EditorView.lineWrapping]
    const view = new EditorView({ parent: parent.current ?? undefined, doc: text, extensions })
    const cancel = highlight([view], path)
    return () => {
      cancel()
      view.destroy()
    }
  }, [path, text])
  return <div ref={parent} className="code" />
}
