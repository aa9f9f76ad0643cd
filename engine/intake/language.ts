import { basename, extname } from 'node:path'
import { maxBy } from 'es-toolkit'
import hljs from 'highlight.js/lib/core'
import bash from 'highlight.js/lib/languages/bash'
import cpp from 'highlight.js/lib/languages/cpp'
import go from 'highlight.js/lib/languages/go'
import java from 'highlight.js/lib/languages/java'
import python from 'highlight.js/lib/languages/python'
import rust from 'highlight.js/lib/languages/rust'
import sql from 'highlight.js/lib/languages/sql'
import swift from 'highlight.js/lib/languages/swift'
import typescript from 'highlight.js/lib/languages/typescript'
import * as linguist from 'linguist-languages'
import { toLf } from '../../shared/lines'
import { mapGently } from '../give-way'

interface Language {
  readonly name: string
  readonly type: string
  readonly extensions?: readonly string[]
  readonly filenames?: readonly string[]
  readonly aliases?: readonly string[]
  readonly interpreters?: readonly string[]
}

/** Where languages claim the same extension (`.md`, `.rs`, `.h`), these win, the earliest first. */
const COMMON = (
  'Markdown,Text,TypeScript,TSX,JavaScript,Python,Swift,Rust,C,C++,Objective-C,C#,Go,Java,Kotlin,Ruby,PHP,Perl,R,' +
  'SQL,Shell,HTML,CSS,JSON,YAML,TOML,Lua,Scala,Solidity,XML'
).split(',')

const rank = ({ name }: Language) => (COMMON.includes(name) ? COMMON.indexOf(name) : COMMON.length)
const LANGUAGES = Object.values<Language>(linguist).sort((a, b) => rank(a) - rank(b))

const indexBy = (keysOf: (language: Language) => readonly string[] | undefined) =>
  new Map(
    LANGUAGES.toReversed().flatMap((language) =>
      (keysOf(language) ?? []).map((key) => [key.toLowerCase(), language] as const),
    ),
  )

const BY_EXTENSION = indexBy(({ extensions }) => extensions)
const BY_FILE_NAME = indexBy(({ filenames }) => filenames)
const BY_NAME = indexBy(({ name, aliases = [] }) => [name, ...aliases])
const BY_INTERPRETER = indexBy(({ interpreters }) => interpreters)

const GUESSABLE = { python, typescript, swift, go, rust, java, 'c++': cpp, sql, shell: bash }
for (const [name, grammar] of Object.entries(GUESSABLE)) hljs.registerLanguage(name, grammar)

/** Enough to guess by; the highlighter is slow on long text. */
const SAMPLE_LENGTH = 3000

export function languageOfPath(path: string): string | undefined {
  const language = BY_FILE_NAME.get(basename(path).toLowerCase()) ?? BY_EXTENSION.get(extname(path).toLowerCase())
  return language?.name.toLowerCase()
}

/** A fence's label is a language's name, an alias, an extension or a file's name. */
export function languageOfLabel(label: string): string | undefined {
  return (BY_NAME.get(label) ?? BY_EXTENSION.get(`.${label}`))?.name.toLowerCase() ?? languageOfPath(label)
}

export function languageOfShebang(text: string): string | undefined {
  const words = /^#!(.{0,256})/.exec(text)?.[1]?.trim().split(/\s+/) ?? []
  const program = words.map((word) => basename(word)).find((word) => !/^(env$|-)|=/.test(word)) ?? ''
  return (BY_INTERPRETER.get(program) ?? BY_INTERPRETER.get(program.replace(/[\d.]+$/, '')))?.name.toLowerCase()
}

export async function guessLanguage(text: string): Promise<string> {
  const declared = languageOfShebang(text)
  if (declared) return declared
  const sample = toLf(text.replace(/^[\r\n]+/, '')).slice(0, SAMPLE_LENGTH)
  if (readsAsProse(sample)) return 'markdown'
  const tries = await mapGently(Object.keys(GUESSABLE), (name) => hljs.highlightAuto(sample, [name]))
  const guess = maxBy(tries, ({ relevance }) => relevance)?.language ?? 'text'
  // JavaScript parses as TypeScript, so the two need not be told apart; JSX must be.
  return guess === 'typescript' && /<\/[A-Za-z]|\/>/.test(text) ? 'tsx' : guess
}

/** Three words in a row, or the full stop of a script that has no spaces. */
const SENTENCE = /\p{L}{2},? (?:\p{L}{2,},? ){2}|[。！？]$/u

/** The highlighter calls any text code, so prose is told first: most of it stands in sentences at the margin. */
export function readsAsProse(text: string): boolean {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() && !/^(#|\/\/|\|)/.test(line))
  const sentences = lines.filter((line) => /^\S/.test(line) && SENTENCE.test(line) && !/[{};:]$| = /.test(line))
  return sentences.join('').length > lines.join('').length * 0.6
}

export const isProseLanguage = (language: string): boolean => BY_NAME.get(language)?.type === 'prose'

export const extensionOf = (language: string): string => BY_NAME.get(language)?.extensions?.[0] ?? '.txt'
