import { basename, extname } from 'node:path'
import * as linguist from 'linguist-languages'
import { CrosscheckError } from '../../shared/errors'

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

/** Xcode's files that Linguist does not know. A guess from a few changed lines is often wrong. */
const XCODE: Readonly<Record<string, readonly string[]>> = {
  JSON: ['.xcstrings', '.xctestplan', '.storekit'],
  XML: ['.entitlements', '.xcprivacy', '.stringsdict', '.xcscheme', '.xcworkspacedata'],
}

const BY_EXTENSION = indexBy(({ name, extensions = [] }) => [...extensions, ...(XCODE[name] ?? [])])
const BY_FILE_NAME = indexBy(({ filenames }) => filenames)
const BY_NAME = indexBy(({ name, aliases = [] }) => [name, ...aliases])
const BY_INTERPRETER = indexBy(({ interpreters }) => interpreters)

export function languageOfPath(path: string): string | undefined {
  const language = BY_FILE_NAME.get(basename(path).toLowerCase()) ?? BY_EXTENSION.get(extname(path).toLowerCase())
  return language?.name.toLowerCase()
}

/** A fence's label is a language's name, an alias, an extension or a file's name. */
export function languageOfLabel(label: string): string | undefined {
  return (BY_NAME.get(label) ?? BY_EXTENSION.get(`.${label}`))?.name.toLowerCase() ?? languageOfPath(label)
}

/** The language that a user means by a name, an alias or an extension. */
export function languageNamed(name: string): string {
  const language = languageOfLabel(name.trim().toLowerCase())
  if (language) return language
  throw new CrosscheckError(
    'usage',
    `"${name}" is not a known language. Give a name or an extension, such as python or ts.`,
  )
}

export function languageOfShebang(text: string): string | undefined {
  const words = /^#!(.{0,256})/.exec(text)?.[1]?.trim().split(/\s+/) ?? []
  const program = words.map((word) => basename(word)).find((word) => !/^(env$|-)|=/.test(word)) ?? ''
  return (BY_INTERPRETER.get(program) ?? BY_INTERPRETER.get(program.replace(/[\d.]+$/, '')))?.name.toLowerCase()
}

export const isProseLanguage = (language: string): boolean => BY_NAME.get(language)?.type === 'prose'

export const extensionOf = (language: string): string => BY_NAME.get(language)?.extensions?.[0] ?? '.txt'
