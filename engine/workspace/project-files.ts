import { join } from 'node:path'
import { chunk, once } from 'es-toolkit'
import { readInside } from '../../platform/confine'
import { isCheckoutOf, toLf } from '../../shared/lines'
import type { Revision, SourceFile } from '../../shared/source'
import { isProseLanguage, languageOfPath } from './language'
import { type FileList, holdsPrivateKey, listFiles } from './listing'
import { parse } from './parser'
import type { ProjectFile } from './search'
import { folderTree, revisionTree } from './tree'

export interface Bounds {
  /** Files and folders listed. */
  readonly entries: number
  /** Characters of source searched. */
  readonly characters: number
}

export interface Sources {
  readonly files: readonly ProjectFile[]
  /** Some of the project could not be searched. */
  readonly cut: boolean
}

const BOUNDS: Bounds = { entries: 20_000, characters: 32 * 1024 * 1024 }
const READ_AT_ONCE = 128
const NOT_SOURCE = /\.(json|jsonl|lock|csv|tsv|svg|ipynb|map|snap|pbxproj|diff|patch|min\.(js|css))$|-lock\.yaml$/i
/** Such a line is data or minified code, and every search would spend seconds on its tokens. */
const LONGEST_SEARCHED_LINE = 10_000

/** Text that linguist does not know. */
const TRANSLATIONS = /\.(strings|stringsdict|xcstrings|arb)$/i

const isText = (path: string): boolean => TRANSLATIONS.test(path) || languageOfPath(path) !== undefined

export function isSource(path: string): boolean {
  const language = languageOfPath(path)
  return language !== undefined && !isProseLanguage(language) && !NOT_SOURCE.test(path)
}

export const withoutLongLines = (file: ProjectFile): ProjectFile => ({
  ...file,
  text: file.text.replace(/[^\n]+/g, (line) => (line.length > LONGEST_SEARCHED_LINE ? '…' : line)),
})

const asFile = (path: string, text: string | null | undefined): ProjectFile | null =>
  typeof text === 'string' && !holdsPrivateKey(text)
    ? { path, text: toLf(text), language: languageOfPath(path) ?? 'text' }
    : null

/** The files around a review that a model may see. Nothing is read until it is asked for, and only aborting rejects. */
export class ProjectFiles {
  constructor(
    readonly root: string,
    readonly revision: Revision | undefined,
    readonly signal: AbortSignal,
    private readonly bounds = BOUNDS,
  ) {}

  readonly #tree = once(async () =>
    this.revision ? revisionTree(this.root, this.revision, this.signal) : folderTree(this.root),
  )

  /** A revision that git no longer has is no files at all: the work tree would be other code. */
  readonly list = once(async (): Promise<FileList> => {
    const excluded = (await readInside(this.root, '.git/info/exclude'))?.text ?? ''
    const listed = this.#tree().then((tree) => listFiles(tree, excluded, this.bounds.entries))
    return this.#orElse(listed, { paths: [], cut: true })
  })

  /** For a path that is listed. */
  async read(path: string): Promise<ProjectFile | null> {
    return asFile(path, (await this.#texts([path]))[0])
  }

  /** For a path that is listed: the file as an edit needs it, with its own line ends. Null if it holds a secret. */
  async open(path: string): Promise<SourceFile | null> {
    const [text] = await this.#texts([path])
    const language = asFile(path, text)?.language
    // An opened file is stored with the review, and the lines around an edit are shown to the judge.
    if (!text || !language || (await parse('withoutSecrets', text, this.signal)) !== text) return null
    const onDisk = await readInside(this.root, path)
    const same = onDisk && isCheckoutOf(onDisk.text, text) ? onDisk : undefined
    return {
      path,
      text: same?.text ?? text,
      language,
      domain: 'general',
      kind: isProseLanguage(language) ? 'prose' : 'code',
      whole: true,
      disk: same && { path: join(this.root, path), mark: same.mark },
    }
  }

  readonly sources = once(() => this.#load(isSource))
  /** Documents, data, lock files and translations. */
  readonly others = once(() => this.#load((path) => isText(path) && !isSource(path)))

  async #load(isWanted: (path: string) => boolean): Promise<Sources> {
    const files: ProjectFile[] = []
    let { paths, cut } = await this.list()
    let characters = 0
    for (const batch of chunk(paths.filter(isWanted), READ_AT_ONCE)) {
      const texts = await this.#texts(batch)
      for (const [index, path] of batch.entries()) {
        const file = asFile(path, texts[index])
        cut ||= texts[index] === undefined
        characters += file?.text.length ?? 0
        if (characters > this.bounds.characters) return { files, cut: true }
        if (file) files.push(withoutLongLines(file))
      }
    }
    return { files, cut }
  }

  #texts(paths: readonly string[]) {
    return this.#orElse(
      this.#tree().then((tree) => tree.read(paths)),
      [],
    )
  }

  async #orElse<Value>(work: Promise<Value>, otherwise: Value): Promise<Value> {
    const value = await work.catch(() => otherwise)
    this.signal.throwIfAborted()
    return value
  }
}
