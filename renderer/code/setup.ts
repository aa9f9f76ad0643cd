import { LanguageDescription, syntaxHighlighting } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { EditorView, highlightSpecialChars, lineNumbers } from '@codemirror/view'
import { tagHighlighter, tags } from '@lezer/highlight'
import './code.css'

export const colours = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: 'syntax-keyword' },
  { tag: [tags.string, tags.regexp], class: 'syntax-string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], class: 'syntax-literal' },
  { tag: [tags.function(tags.variableName), tags.typeName, tags.className], class: 'syntax-name' },
  { tag: tags.comment, class: 'muted' },
  { tag: [tags.heading, tags.strong], class: 'syntax-strong' },
])

export const languageOf = (path: string, language: string): LanguageDescription | null =>
  LanguageDescription.matchFilename(languages, path) ??
  LanguageDescription.matchLanguageName(languages, language, false)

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
  const known = views.some(({ state }) => state.doc.length > LONGEST_COLOURED) ? null : languageOf(path, language)
  void Promise.resolve(known?.load() ?? []).then((support) => {
    if (isWanted) for (const view of views) view.dispatch({ effects: syntax.reconfigure(support) })
  })
  return () => {
    isWanted = false
  }
}
