import escapeRegExp from 'escape-string-regexp'
import type { LineRange } from '../../shared/source'
import { bareCode, withoutComments } from './mask'
import { declarationsOf } from './outline'

export interface ProjectFile {
  readonly path: string
  /** With LF line ends. */
  readonly text: string
  readonly language: string
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu
const wholeWord = (name: string) => `(?<![\\p{L}\\p{N}_$])${escapeRegExp(name)}(?![\\p{L}\\p{N}_$])`

export interface SymbolName {
  readonly name: string
  /** The `Cart` of `Cart.total`. */
  readonly owner: string | undefined
}

/** Models write `total`, `Cart.total`, `def total(items)` or `total(for:)`. */
export function symbolIn(target: string): SymbolName | undefined {
  const words = target.replace(/[(<].*/s, '').match(WORD) ?? []
  const name = words.at(-1)
  return name ? { name, owner: words.at(-2) } : undefined
}

export const functionsNamed = (file: ProjectFile, name: string): LineRange[] =>
  declarationsOf(file).filter((declaration) => declaration.name === name)

/** Constants, variables and fields, each with the lines that its value takes. */
export function valuesNamed({ text, language }: ProjectFile, name: string): LineRange[] {
  const word = wholeWord(name)
  const declares = new RegExp(
    `\\b(?:const|let|var|val|static|define|case) ${word}|^\\s*(?:self\\.|this\\.|(?:[\\w<>[\\]]+ ){1,5})?${word} *(?::[^=]{1,100})?:?=(?!=)`,
    'u',
  )
  const lines = bareCode(text, language).split('\n')
  const index = lines.findIndex((line) => declares.test(line))
  if (index < 0) return []
  const indent = lines[index]?.search(/\S/) ?? 0
  const after = lines.findIndex(
    (line, at) => at > index && line.search(/[^\s)\]}]/) <= indent && !/^\s*[)\]}]/.test(line),
  )
  return [{ line: index + 1, endLine: after < 0 ? lines.length : after }]
}

/** Lines that name the symbol in code, other than to declare or import it. */
export function usesOf(file: ProjectFile, name: string): { line: number; isCall: boolean }[] {
  const headers = new Set(declarationsOf(file).flatMap((found) => (found.name === name ? [found.header] : [])))
  const word = wholeWord(name)
  const names = new RegExp(word, 'u')
  const calls = new RegExp(`${word} ?[({]|<${word}`, 'u')
  const interpolates = new RegExp(`(?:\\{|\\\\\\()[\\w.]{0,80}${word}\\(`, 'u')
  const written = withoutComments(file.text, file.language).split('\n')
  return bareCode(file.text, file.language)
    .split('\n')
    .flatMap((code, index) => {
      if (headers.has(index + 1) || /^\s*(import|from|use|export \{)\s/.test(code)) return []
      if (interpolates.test(written[index] ?? '')) return [{ line: index + 1, isCall: true }]
      return names.test(code) ? [{ line: index + 1, isCall: calls.test(code) }] : []
    })
}

const COMMON_WORDS = new Set(
  (
    'return if else elif for while in do end try catch finally break continue pass let var const def func function ' +
    'self this true false null nil none undefined new await async throw raise guard not and or is err error e i result'
  ).split(' '),
)
const FEWEST_CHARACTERS = 7

const squeeze = (text: string) => text.replace(/\s+/g, '')

/** Finds the first line of a file that holds the snippet. Null if the snippet would match code of any kind. */
export function snippetFinder(snippet: string, language: string): ((file: ProjectFile) => number | undefined) | null {
  const code = withoutComments(snippet, language).trim()
  const wanted = squeeze(code)
  const telling = (code.match(WORD) ?? []).filter((word) => !COMMON_WORDS.has(word.toLowerCase()))
  const isBareName = /^(return )?[\w$.]+;?$/.test(code)
  if (wanted.length < FEWEST_CHARACTERS || telling.length === 0 || isBareName) return null
  const joins = (a = '', b = '') => /^[\p{L}\p{N}_]{2}$/u.test(a + b)

  return (file) => {
    if (!telling.every((word) => file.text.includes(word))) return undefined
    const text = withoutComments(file.text, file.language)
    const squeezed = squeeze(text)
    if (!squeezed.includes(wanted)) return undefined
    const offsets = Array.from(text.matchAll(/\S/g), ({ index }) => index)
    for (let at = squeezed.indexOf(wanted); at >= 0; at = squeezed.indexOf(wanted, at + 1)) {
      const [from = 0, to = 0] = [offsets[at], offsets[at + wanted.length - 1]]
      // `eval(x)` is not in `literal_eval(x)`.
      if (!joins(text[from - 1], text[from]) && !joins(text[to], text[to + 1])) {
        return text.slice(0, from).split('\n').length
      }
    }
    return undefined
  }
}
