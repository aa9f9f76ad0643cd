import { partition } from 'es-toolkit'
import escapeRegExp from 'escape-string-regexp'
import type { LookUp, Report } from '../../shared/finding'
import { splitLines, toLf } from '../../shared/lines'
import { count } from '../../shared/words'
import { commitsBehind } from './line-history'
import { type Excerpt, LONGEST_LINE, renderExcerpts } from './look-up-text'
import { parse } from './parser'
import { isIncidental, pathsMeant } from './paths'
import type { Place, ProjectFile } from './search'
import { wordsIn } from './words'
import type { Workspace } from './workspace'

interface Asking {
  readonly workspace: Workspace
  /** About how long the answer may be. */
  readonly characters: number
  readonly signal: AbortSignal
}

const LONGEST_TARGET = 300
/** A common name is in most files, and parsing them all would take longer than the answer is worth. */
const MOST_PARSED_CHARACTERS = 4_000_000
const MATCHES_PER_FILE = 4
const TYPICAL_LINE = 120
const QUOTED = /^([`"'])(.+)\1$/
/** `cart.ts`, `cart.ts:40`, `cart.ts:40-120` or `cart.ts#L40-L120`. */
const PATH_AND_LINES = /^(.*?)(?:(?::|#L) ?(\d{1,9})(?: ?[-–:] ?L?(\d{1,9}))?)?$/s
const BY_NAME = 'Some of this is in a language that is not parsed, so it only mentions the name.'

const howComplete = (isCut: boolean) =>
  isCut
    ? 'Only part of the project could be searched, so there may be more.'
    : 'The whole project was searched, but not its dependencies.'

/** By kind. Name a kind with a noun, since the user reads "the history of" before its target. */
const TOOLS: Readonly<Record<string, (target: string, asking: Asking) => Promise<string>>> = {
  file: showFile,
  search: searchText,
  definition: (target, asking) => showSymbol('definition', target, asking),
  callers: (target, asking) => showSymbol('use', target, asking),
  history: showHistory,
}

export const LOOK_UP_KINDS = Object.keys(TOOLS)

/** What a model is told about the kinds. */
export const HOW_TO_ASK = `- "definition" or "callers", with a name
- "search", with plain text, such as a key or a message. It also matches file names
- "file", with a path such as src/cart.ts or src/cart.ts:40-120
- "history", with a path, a colon and the text of a line: the commits that put it there`

/** Plain text for a model, with its secrets masked. A refusal or a miss is a sentence; only cancelling throws. */
export async function lookUp({ kind, target }: LookUp, asking: Asking): Promise<string> {
  asking.signal.throwIfAborted()
  const tool = Object.hasOwn(TOOLS, kind) && TOOLS[kind]
  if (!tool) return 'That kind of look-up is not offered.'
  const plain = target
    .slice(0, LONGEST_TARGET)
    .replace(/\p{Cc}/gu, ' ')
    .trim()
  const answer = await tool(QUOTED.exec(plain)?.[2] ?? plain, asking)
  return (
    (await parse('withoutSecrets', answer, asking.signal)) ?? 'It could not be checked for secrets, so it is withheld.'
  )
}

const incidentalLast = <Item extends { readonly path: string }>(items: readonly Item[]) =>
  partition(items, (item) => !isIncidental(item)).flat()

/** Without those that an earlier one shows already. */
export function excerptsAt(places: readonly Place[], files: readonly ProjectFile[], workspace: Workspace): Excerpt[] {
  const byPath = new Map(files.map((file) => [file.path, file]))
  const excerpts: Excerpt[] = []
  for (const { path, at, line, endLine } of incidentalLast(places)) {
    const [file, last] = [byPath.get(path), excerpts.at(-1)]
    const isShown = last?.file.path === path && last.line <= at && at <= last.endLine
    if (file && !isShown) excerpts.push({ file, line, endLine, isProjectsCopy: workspace.isKnownInPart(path) })
  }
  return excerpts
}

async function showSymbol(what: 'definition' | 'use', target: string, { workspace, characters, signal }: Asking) {
  // Models write `total`, `Cart.total`, `def total(items)`, `total(for:)` or `(*Cart).Total`.
  const [name, owner = ''] = wordsIn(target.replace(/(?<=\w)(?<!^func)[(<].*/s, '')).reverse()
  if (!name) return 'That is not the name of a symbol. Give one name, such as parseOrder.'

  const { files, cut } = await workspace.sources()
  const naming = incidentalLast(files.filter(({ text }) => text.includes(name)))
  const likeliestFirst = partition(naming, ({ path, text }) => path.includes(owner) || text.includes(owner)).flat()
  let room = MOST_PARSED_CHARACTERS
  const parsed = likeliestFirst.filter(({ text }) => {
    room -= text.length
    return room >= 0
  })
  const places = await parse(what === 'definition' ? 'definitionsOf' : 'usesOf', { name, owner, files: parsed }, signal)
  const found = renderExcerpts(excerptsAt(places ?? [], parsed, workspace), characters)
  const isCut = cut || !places || room < 0
  if (!found) return `No ${what} of ${name} was found. ${howComplete(isCut)}`
  return [found, places?.some(({ isByName }) => isByName) && BY_NAME, isCut && howComplete(true)]
    .filter(Boolean)
    .join('\n\n')
}

/** In any case, in the files' text and in their paths. */
async function searchText(target: string, { workspace, characters }: Asking): Promise<string> {
  if (target.length < 2) return 'That is too short to search for.'
  const wanted = new RegExp(escapeRegExp(target), 'i')
  const [list, code, others] = [await workspace.list(), await workspace.sources(), await workspace.others()]
  const holding = incidentalLast([...code.files, ...others.files].filter(({ text }) => wanted.test(text)))
  const most = Math.max(MATCHES_PER_FILE, Math.floor(characters / TYPICAL_LINE / holding.length))
  const entries = [
    ...list.paths
      .filter((path) => wanted.test(path))
      .slice(0, MATCHES_PER_FILE * 2)
      .map((path) => `${path} (its path matches)`),
    ...holding.slice(0, characters / 20).map(({ path, text }) => {
      const lines = text
        .split('\n')
        .flatMap((line, index) => (wanted.test(line) ? `${index + 1}| ${line.slice(0, LONGEST_LINE)}` : []))
      const more = lines.length > most ? [`(and ${lines.length - most} more)`] : []
      return [path, ...lines.slice(0, most), ...more].join('\n')
    }),
  ]
  let room = characters
  const shown = entries.filter((entry) => {
    room -= entry.length + 1
    return room >= 0
  })
  const total = `${holding.length > 0 ? count(holding.length, 'file holds', 'files hold') : 'No file holds'} that text`
  return [
    ...shown,
    `${total}${room < 0 ? ', and not all are shown' : ''}. ${howComplete(code.cut || others.cut)}`,
  ].join('\n')
}

/** The listed path that a name means, or else a sentence on why there is none. */
async function pathFor(name: string, workspace: Workspace): Promise<{ path: string } | string> {
  const { paths, cut } = await workspace.list()
  const [path, ...others] = pathsMeant(name, paths, workspace.project?.root)
  if (others.length > 0)
    return `Several files have that name. Ask for one: ${[path, ...others.slice(0, 7)].join(', ')}.`
  if (path) return { path }
  if (workspace.isDeleted(name)) return `The change deletes ${name}.`
  const folder = `${name.replace(/^\.?\/|\/$/g, '')}/`
  const inside = new Set(
    paths.flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length).replace(/\/.*/, '/') : [])),
  )
  if (inside.size > 0)
    return `${folder} is a folder. It holds: ${[...inside].slice(0, 60).join(', ')}${inside.size > 60 ? ' and more' : ''}.`
  return `${name} cannot be read: it is not a file of the project, or it is ignored or private. ${howComplete(cut)}`
}

async function showFile(target: string, { workspace, characters }: Asking): Promise<string> {
  const [, name = '', from, to] = PATH_AND_LINES.exec(target) ?? []
  const meant = await pathFor(name, workspace)
  if (typeof meant === 'string') return meant
  const { path } = meant
  const file = await workspace.read(path)
  if (!file) return `${path} cannot be read: it is not text, is too large, or is private.`
  const last = splitLines(file.text).length
  const [line, endLine] = rangeAsked(from, to, last)
  if (line > last) return `${path} has ${count(last, 'line')}.`
  return renderExcerpts([{ file, line, endLine, isProjectsCopy: workspace.isKnownInPart(path) }], characters)
}

/** For `path:12`, or `path: the line's text`, which may be of a line that the change removes. */
async function showHistory(target: string, { workspace, signal }: Asking): Promise<string> {
  const [, name = '', line = ''] = /^(.*?): *(.+)$/.exec(target) ?? []
  if (!line) return 'Give a path, a colon and the text of a line, such as src/cart.ts: if (total < 0) return'
  const meant = workspace.isDeleted(name) ? { path: name } : await pathFor(name, workspace)
  if (typeof meant === 'string') return meant
  const lines = (await workspace.read(meant.path))?.text.split('\n')
  const code = (/^\d+(-\d+)?$/.test(line) ? lines?.[Number.parseInt(line, 10) - 1] : line)?.trim()
  if (!code) return `That line of ${meant.path} is blank, or is not there.`
  const commits = await commitsBehind(workspace, meant.path, code, signal)
  if (!commits) return 'The history of this project cannot be read.'
  if (commits.length === 0)
    return `No commit before this change added that text to ${meant.path}. The whole history was searched.`
  return `Commits before this change that added or removed that text, the latest first:\n\n${commits.join('\n\n')}`
}

/** A single line comes with its surroundings. */
function rangeAsked(from: string | undefined, to: string | undefined, lastLine: number): [number, number] {
  if (!from) return [1, lastLine]
  const [first, last] = to ? [Number(from), Number(to)] : [Number(from) - 20, Number(from) + 40]
  return [Math.max(1, Math.min(first, last)), Math.max(1, first, last)]
}

/** For each quote from a file under review, the first place in each other source file that holds the same code. */
export async function placesElsewhere(
  workspace: Workspace,
  quotes: readonly Pick<Report, 'file' | 'quote'>[],
  signal: AbortSignal,
): Promise<{ path: string; line: number }[][]> {
  if (quotes.length === 0) return []
  const snippets = quotes.map(({ file, quote }) => {
    const { path, realPath = path, language } = workspace.file(file)
    return { path: realPath, text: toLf(quote), language }
  })
  return (await parse('occurrencesOf', { snippets, files: (await workspace.sources()).files }, signal)) ?? []
}
