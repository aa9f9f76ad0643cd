import { HighlightStyle, LanguageDescription, syntaxHighlighting } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { EditorView, highlightSpecialChars, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import './code.css'

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: 'var(--syntax-keyword)' },
  { tag: [tags.string, tags.regexp], color: 'var(--syntax-string)' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: 'var(--syntax-literal)' },
  { tag: [tags.function(tags.variableName), tags.typeName, tags.className], color: 'var(--syntax-name)' },
  { tag: tags.comment, color: 'var(--muted)' },
  { tag: [tags.heading, tags.strong], fontWeight: '600' },
])

const syntax = new Compartment()

export const basics = (label: string): Extension => [
  lineNumbers(),
  highlightSpecialChars(),
  syntaxHighlighting(colours),
  syntax.of([]),
  EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
]

export const readOnly: Extension = [EditorState.readOnly.of(true), EditorView.editable.of(false)]

/** CodeMirror parses a longer text in slices that block the page for 100 ms each. */
const LONGEST_COLOURED = 100_000

/** Colours the views once the grammar has loaded. Returns the way to call that off. */
export function highlight(views: readonly EditorView[], path: string, language = ''): () => void {
  let isWanted = true
  const known = views.some(({ state }) => state.doc.length > LONGEST_COLOURED)
    ? null
    : (LanguageDescription.matchFilename(languages, path) ??
      LanguageDescription.matchLanguageName(languages, language, false))
  void Promise.resolve(known?.load() ?? []).then((support) => {
    if (isWanted) for (const view of views) view.dispatch({ effects: syntax.reconfigure(support) })
  })
  return () => {
    isWanted = false
  }
}
