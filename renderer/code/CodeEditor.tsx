import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { Annotation } from '@codemirror/state'
import { EditorView, keymap, type ViewUpdate } from '@codemirror/view'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { basics, highlight } from './setup'

const fromProps = Annotation.define<boolean>()

interface CodeEditorProps {
  readonly text: string
  readonly name: string | null
  readonly isActive: boolean
  /** `isReplaced` says that none of the earlier text is left. */
  readonly onChange: (text: string, isReplaced: boolean) => void
}

export function CodeEditor({ text, name, isActive, onChange }: CodeEditorProps) {
  const parent = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<EditorView | null>(null)
  const held = useRef('')

  const report = useEffectEvent(({ state: { doc }, changes }: ViewUpdate) => {
    // CodeMirror forgets line ends; a file that came with CRLF keeps them, so that its patch still applies.
    held.current = doc.sliceString(0, doc.length, held.current.includes('\r\n') ? '\r\n' : '\n')
    let kept = 0
    changes.iterGaps((_from, _to, length) => {
      kept += length
    })
    onChange(held.current, kept === 0)
  })

  useEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        basics('Code to review'),
        history(),
        // ⌘↩ starts the review.
        keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap]),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !update.transactions.some((change) => change.annotation(fromProps))) report(update)
        }),
      ],
    })
    held.current = ''
    setView(created)
    return () => created.destroy()
  }, [])

  useEffect(() => {
    if (!view || text === held.current) return
    held.current = text
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromProps.of(true) })
  }, [view, text])

  useEffect(() => (view ? highlight([view], name ?? '') : undefined), [view, name])

  useEffect(() => {
    if (isActive) view?.focus()
  }, [view, isActive])

  return <div ref={parent} className="code" />
}
