import { memoize, partition } from 'es-toolkit'
import { squashed } from '../../shared/lines'
import type { LineRange } from '../../shared/source'
import { isIncidental } from './paths'
import { type Code, Symbols } from './symbols'
import { wordsIn } from './words'

export interface ProjectFile extends Code {
  readonly path: string
}

export interface Place extends LineRange {
  readonly path: string
  /** The line that names the symbol. */
  readonly at: number
  /** Its language has no parser here, so the name may as well be in a string or a comment. */
  readonly isByName?: boolean
}

interface SymbolSearch {
  readonly name: string
  /** The type that it belongs to, if that was given. */
  readonly owner?: string
  readonly files: readonly ProjectFile[]
}

const CONTEXT_LINES = 5
/** A use is shown with the whole of a function of up to this many lines. */
const SHORT_FUNCTION_LINES = 25

const around = (line: number) => ({ at: line, line: Math.max(1, line - CONTEXT_LINES), endLine: line + CONTEXT_LINES })

const mentionsIn = ({ path, text }: ProjectFile, name: string): Place[] =>
  text
    .split('\n')
    .flatMap((line, index) => (wordsIn(line).includes(name) ? { path, ...around(index + 1), isByName: true } : []))

const lineAt = (text: string, at = 0) => text.slice(text.lastIndexOf('\n', at) + 1).split('\n', 1)[0] ?? ''

/**
 * The owner's own; failing those, functions and types; then each file's first value of that name; then bare mentions.
 * Those in tests and examples only if there are no others.
 */
export function definitionsOf({ name, owner, files }: SymbolSearch): Place[] {
  const [owned, blocks, values, mentions]: [Place[], Place[], Place[], Place[]] = [[], [], [], []]
  for (const file of files) {
    const declarations = Symbols.of(file)?.declarations()
    if (!declarations) mentions.push(...mentionsIn(file, name))
    const owners = declarations?.filter((declaration) => owner && declaration.name === owner) ?? []
    const named = declarations?.filter((declaration) => declaration.name === name) ?? []
    for (const [index, { line, endLine, isBlock, nameAt = 0 }] of named.entries()) {
      const place = { path: file.path, at: line, line, endLine }
      // Go and C++ name the owner on the method's own line.
      const isOwned =
        owners.some((block) => block.line <= line && endLine <= block.endLine) ||
        (owner && isBlock && wordsIn(file.text.slice(file.text.lastIndexOf('\n', nameAt) + 1, nameAt)).at(-1) === owner)
      if (isOwned) owned.push(place)
      if (isBlock) blocks.push(place)
      if (index === 0) values.push(place)
    }
  }
  const kinds = [owned, blocks, values, mentions]
  const real = kinds.map((places) => places.filter((place) => !isIncidental(place)))
  return [real[0], owned, ...real, ...kinds].find((places) => places?.length) ?? []
}

/** Calls first. */
export function usesOf({ name, files }: SymbolSearch): Place[] {
  const uses = files.flatMap((file): (Place & { isCall?: boolean })[] => {
    const symbols = Symbols.of(file)
    const short = symbols?.declarations().filter((it) => it.isBlock && it.endLine - it.line < SHORT_FUNCTION_LINES)
    const parsed = symbols?.usesOf(name).map(({ line: at, isCall }) => {
      const { line, endLine } = short?.find(({ line, endLine }) => line < at && at <= endLine) ?? around(at)
      return { path: file.path, at, line, endLine, isCall }
    })
    return parsed ?? mentionsIn(file, name)
  })
  return partition(uses, ({ isCall = false }) => isCall).flat()
}

/** The names of the functions and types that are declared on any of these lines, which are given by their text. */
export function declaredOn({ code, lines }: { code: Code; lines: readonly string[] }): string[] {
  const wanted = new Set(lines)
  const declarations = Symbols.of(code)?.declarations() ?? []
  return declarations.flatMap(({ name, nameAt = 0, isBlock }) =>
    isBlock && name && wanted.has(lineAt(code.text, nameAt)) ? name : [],
  )
}

const COMMON_WORDS = new Set(
  (
    'return if else elif for while in do end try catch finally break continue pass let var const def func function ' +
    'self this true false null nil none undefined new await async throw raise guard not and or is err error e i result'
  ).split(' '),
)
const FEWEST_CHARACTERS = 7

const withoutComments = (code: Code) => Symbols.of(code)?.withoutComments() ?? code.text

/** Finds the first line of a file that holds some code, which is given without its spacing. */
function finderIn(file: ProjectFile): (wanted: string) => number | undefined {
  const text = withoutComments(file)
  const squeezed = squashed(text)
  const joins = (a = '', b = '') => /^[\p{L}\p{N}_]{2}$/u.test(a + b)
  return (wanted) => {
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

/** For each snippet, the first place in each other file that holds it, spacing and comments aside. */
export function occurrencesOf({ snippets, files }: Record<'snippets' | 'files', readonly ProjectFile[]>) {
  const sought = snippets.map((snippet) => {
    const code = withoutComments(snippet).trim()
    const telling = wordsIn(code).filter((word) => !COMMON_WORDS.has(word.toLowerCase()))
    // A snippet this short or this plain would match code of any kind.
    const isPlain = squashed(code).length < FEWEST_CHARACTERS || /^(return )?[\w$.]+;?$/.test(code)
    return { own: snippet.path, wanted: squashed(code), telling: isPlain ? [] : telling }
  })
  const holders = new Map(sought.flatMap(({ telling }) => telling).map((word) => [word, new Set<ProjectFile>()]))
  for (const file of files) for (const word of wordsIn(file.text)) holders.get(word)?.add(file)

  const finder = memoize(finderIn)
  return sought.map(({ own, wanted, telling }) => {
    const [fewest = [], ...others] = telling.flatMap((word) => holders.get(word) ?? []).sort((a, b) => a.size - b.size)
    return [...fewest].flatMap((file) => {
      const line = file.path !== own && others.every((holding) => holding.has(file)) && finder(file)(wanted)
      return line ? { path: file.path, line } : []
    })
  })
}
