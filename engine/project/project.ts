import { isAbsolute, posix, relative } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { chunk, once, partition, uniq } from 'es-toolkit'
import { splitLines, toLf } from '../../shared/lines'
import type { SourceFile } from '../../shared/source'
import { count } from '../../shared/words'
import { isProseLanguage, languageOfPath } from '../intake/language'
import { readInside } from './confine'
import { type Excerpt, renderExcerpts } from './excerpts'
import { holdsPrivateKey, isSecret, type Listing, listFiles } from './listing'
import {
  functionsNamed,
  type ProjectFile,
  type SymbolName,
  snippetFinder,
  symbolIn,
  usesOf,
  valuesNamed,
} from './search'

export interface LookUp {
  readonly kind: 'definition' | 'callers' | 'file'
  /** A model wrote it, so it is only ever compared as text. */
  readonly target: string
}

export interface Bounds {
  /** Files and folders listed. */
  readonly entries: number
  /** Characters of source searched. */
  readonly characters: number
}

const BOUNDS: Bounds = { entries: 20_000, characters: 32 * 1024 * 1024 }
const LONGEST_TARGET = 300
const LONGEST_SEARCHED_LINE = 10_000
const READ_AT_ONCE = 16
const CONTEXT_LINES = 2
const NOT_SOURCE = /\.(json|jsonl|lock|csv|tsv|svg|ipynb|map|snap|pbxproj|diff|patch|min\.(js|css))$|-lock\.yaml$/i
const CUT_SHORT = 'Only part of the project could be searched, so there may be more.'

function isSource(path: string): boolean {
  const language = languageOfPath(path)
  return language !== undefined && !isProseLanguage(language) && !NOT_SOURCE.test(path)
}

/** Such a line is data or minified code, and every search would spend seconds on its tokens. */
const withoutLongLines = (file: ProjectFile): ProjectFile => ({
  ...file,
  text: file.text.replace(/[^\n]+/g, (line) => (line.length > LONGEST_SEARCHED_LINE ? '…' : line)),
})

/** The files around a review, for a model's look-ups and the systemic check. Nothing is read until it is asked for. */
export class Project {
  readonly #root: string
  readonly #bounds: Bounds
  readonly #reviewed: readonly SourceFile[]
  readonly #whole: ReadonlyMap<string, ProjectFile>

  constructor(root: string, files: readonly SourceFile[], bounds = BOUNDS) {
    this.#root = root
    this.#bounds = bounds
    this.#reviewed = files
    this.#whole = new Map(
      files
        .filter(({ whole }) => whole)
        .map(({ realPath, path, text, language }) => [
          realPath ?? path,
          { path: realPath ?? path, text: toLf(text), language },
        ]),
    )
  }

  /** Plain text for a model. A refusal or a miss is a sentence; only cancelling throws. */
  async lookUp({ kind, target }: LookUp, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted()
    const asked = target
      .slice(0, LONGEST_TARGET)
      .replace(/[\p{Cc}`"']/gu, ' ')
      .trim()
    if (kind === 'file') return this.#showFile(asked)
    const symbol = symbolIn(asked)
    if (!symbol) return 'That is not the name of a symbol. Give one name, such as parseOrder.'
    const { files, cut } = await this.#sources(signal)
    const naming = files.filter(({ text }) => text.includes(symbol.name))
    const excerpts = await (kind === 'definition' ? definitions : callers)(naming, symbol, signal)
    const miss = `No ${kind === 'definition' ? 'definition' : 'caller'} of ${symbol.name} was found in the project.`
    return [renderExcerpts(excerpts) || miss, ...(cut ? [CUT_SHORT] : [])].join('\n\n')
  }

  /** The first place in each other source file that holds the snippet, spacing and comments aside. */
  async occurrences(
    snippet: string,
    exceptPath: string,
    signal: AbortSignal,
  ): Promise<{ path: string; line: number }[]> {
    signal.throwIfAborted()
    const own = this.#reviewed.find(({ path }) => path === exceptPath)
    const find = snippetFinder(toLf(snippet), own?.language ?? languageOfPath(exceptPath) ?? 'text')
    if (!find) return []
    const others = (await this.#sources(signal)).files.filter(({ path }) => path !== (own?.realPath ?? exceptPath))
    return searchEach(others, signal, (file) => {
      const line = find(file)
      return line ? [{ path: file.path, line }] : []
    })
  }

  readonly #list = once(async (): Promise<Listing> => {
    const { paths, cut } = await listFiles(this.#root, this.#bounds.entries)
    return { paths: uniq([...[...this.#whole.keys()].filter((path) => !isSecret(path)), ...paths]), cut }
  })

  async #read(path: string): Promise<ProjectFile | null> {
    const reviewed = this.#whole.get(path)
    if (reviewed) return reviewed
    const file = await readInside(this.#root, path)
    if (!file || holdsPrivateKey(file.text)) return null
    return { path, text: toLf(file.text), language: languageOfPath(path) ?? 'text' }
  }

  readonly #loaded: ProjectFile[] = []
  #characters = 0

  /** Batches are shared between callers, so each is read once and one caller's cancelling does not fail another. */
  readonly #batches = once(async () =>
    chunk((await this.#list()).paths.filter(isSource), READ_AT_ONCE).map((paths) =>
      once(async () => {
        for (const file of await Promise.all(paths.map((path) => this.#read(path)))) {
          this.#characters += file?.text.length ?? 0
          if (file && this.#characters <= this.#bounds.characters) this.#loaded.push(withoutLongLines(file))
        }
        return this.#characters <= this.#bounds.characters
      }),
    ),
  )

  async #sources(signal: AbortSignal): Promise<{ files: readonly ProjectFile[]; cut: boolean }> {
    for (const load of await this.#batches()) {
      signal.throwIfAborted()
      if (!(await load())) return { files: this.#loaded, cut: true }
    }
    return { files: this.#loaded, cut: (await this.#list()).cut }
  }

  async #showFile(target: string): Promise<string> {
    const [, name = '', from, to] = /^(.*?)(?:(?::|#L) ?(\d{1,9})(?: ?[-–:] ?L?(\d{1,9}))?)?$/s.exec(target) ?? []
    const asked = posix.normalize(isAbsolute(name) ? relative(this.#root, name) : name)
    if (asked.split('/').includes('..')) return `${name} is outside the project, so it cannot be read.`
    const { paths, cut } = await this.#list()
    const [path, ...others] = paths.includes(asked) ? [asked] : paths.filter((known) => known.endsWith(`/${asked}`))
    if (!path) {
      return `${asked} cannot be read: it is not a file of the project, or it is ignored or private.${cut ? ` ${CUT_SHORT}` : ''}`
    }
    if (others.length > 0)
      return `Several files have that name. Ask for one: ${[path, ...others.slice(0, 7)].join(', ')}.`
    const file = await this.#read(path)
    if (!file) return `${path} cannot be read: it is not text, is too large, or is private.`
    const last = splitLines(file.text).length
    const [line, endLine] = rangeAsked(from, to, last)
    if (line > last) return `${path} has ${count(last, 'line')}.`
    return renderExcerpts([{ file, line, endLine }])
  }
}

/** A single line comes with its surroundings. */
function rangeAsked(from: string | undefined, to: string | undefined, lastLine: number): [number, number] {
  if (!from) return [1, lastLine]
  const [first, last] = to ? [Number(from), Number(to)] : [Number(from) - 10, Number(from) + 20]
  return [Math.max(1, Math.min(first, last)), Math.max(1, first, last)]
}

/** Gives way after each file, since the window's process runs this. */
async function searchEach<Hit>(
  files: readonly ProjectFile[],
  signal: AbortSignal,
  search: (file: ProjectFile) => Hit[],
): Promise<Hit[]> {
  const hits: Hit[][] = []
  for (const file of files) {
    await setImmediate()
    signal.throwIfAborted()
    hits.push(search(file))
  }
  return hits.flat()
}

async function definitions(files: readonly ProjectFile[], { name, owner }: SymbolName, signal: AbortSignal) {
  const searchWith = (find: typeof functionsNamed): Promise<Excerpt[]> =>
    searchEach(files, signal, (file) => find(file, name).map((range) => ({ ...range, file })))
  const functions = await searchWith(functionsNamed)
  const found = functions.length > 0 ? functions : await searchWith(valuesNamed)
  return partition(found, ({ file }) => !owner || file.path.includes(owner) || file.text.includes(owner)).flat()
}

async function callers(files: readonly ProjectFile[], { name }: SymbolName, signal: AbortSignal): Promise<Excerpt[]> {
  const uses = await searchEach(files, signal, (file) => usesOf(file, name).map((use) => ({ ...use, file })))
  const excerpts: Excerpt[] = []
  for (const { file, line } of partition(uses, ({ isCall }) => isCall).flat()) {
    const last = excerpts.at(-1)
    if (last?.file === file && line >= last.line && line <= last.endLine) continue
    excerpts.push({ file, line: Math.max(1, line - CONTEXT_LINES), endLine: line + CONTEXT_LINES })
  }
  return excerpts
}
