import { createHash } from 'node:crypto'
import { minBy, range, sumBy } from 'es-toolkit'
import type { Model } from '../../../models/model'
import { defaultProfile } from '../../../models/profile'
import { giveWay } from '../../../platform/give-way'
import { joinRanges } from '../../../shared/lines'
import { LONGEST_TOKEN } from '../../../shared/model'
import type { ReviewRequest } from '../../../shared/request'
import { effortOf, type LineRange, type Piece, type Plan, type SourceFile } from '../../../shared/source'
import { removedLinesOf } from '../../workspace/changed-lines'
import { draftOf, linesOf, linesWithin } from '../../workspace/draft'
import { readOutline } from '../../workspace/parser'
import type { Room } from '../run'
import { contextOf } from './context'
import { isRemoved, lineOf, type Row, renderExcerpt, rowsOf } from './excerpt'
import { rangesToRead } from './surroundings'

export type Measure = Pick<Model, 'countTokens' | 'profile'> & { readonly info: { readonly contextSize: number } }

/** What is assumed when there is no model to ask. */
export const TYPICAL_MODEL: Measure = {
  info: { contextSize: 32_768 },
  profile: defaultProfile(true),
  countTokens: (text) => Math.ceil(text.length / 3.5),
}

/** Room for the longest question after the code, for the chat template, and for edits to lengthen the code. */
const QUESTION_TOKENS = 1700
/** A reviewer gives only so many findings, and attends less well to more than this, whatever would fit. */
const LARGEST_PIECE_TOKENS = 16_000
const MOST_LOOK_UP_TOKENS = 4000
const MOST_RELATED_TOKENS = 1500
const MOST_RULE_TOKENS = 2000
const FILE_HEADING_TOKENS = 24

export function roomFor(plan: Plan, request: ReviewRequest, measure: Measure): Room {
  const { info, profile } = measure
  const { system, shared } = contextOf([], { plan, request })
  const thought = profile.thoughtBudget[effortOf(request, plan.project)].review
  const reserved = QUESTION_TOKENS + thought + profile.maxAnswerTokens + measure.countTokens(plan.claim ?? '')
  const free = Math.max(0, info.contextSize - reserved - measure.countTokens(system + shared))
  const allRules = plan.project.rules.map(({ source, text }) => `${source}\n${text}`).join('\n')
  const allRuleTokens = measure.countTokens(allRules)
  const ruleTokens = Math.min(allRuleTokens, MOST_RULE_TOKENS, free / 4)
  const ifProject = (most: number, share: number) => (plan.project.root ? Math.floor(Math.min(most, free * share)) : 0)
  const [lookUpTokens, relatedTokens] = [ifProject(MOST_LOOK_UP_TOKENS, 1 / 5), ifProject(MOST_RELATED_TOKENS, 1 / 12)]
  // The thought before the look-ups stays in the context beside the one after them.
  const beside = ruleTokens + lookUpTokens + 2 * relatedTokens + ifProject(thought, 1 / 8)
  return {
    codeTokens: Math.floor(Math.min(LARGEST_PIECE_TOKENS, free - beside)),
    questionTokens: QUESTION_TOKENS,
    lookUpTokens,
    relatedTokens,
    ruleCharacters: Math.floor((allRules.length * ruleTokens) / (allRuleTokens || 1)),
  }
}

type Part = Piece[number] & { readonly tokens: number }

/** Stage 0: cuts the input into pieces of at most `room` tokens. `leftOut` holds single lines that are longer. */
export async function divide(
  plan: Plan,
  room: number,
  measure: Measure,
  signal?: AbortSignal,
): Promise<{ pieces: Piece[]; leftOut: Piece }> {
  const parts: Part[][] = []
  for (const file of plan.files) parts.push(await partsOf(file, room, measure, signal))
  const leftOut = parts.flat().flatMap(({ tokens, ...part }) => (tokens > room ? [part] : []))
  const files = parts.flatMap((own) => {
    const fitting = own.filter(({ tokens }) => tokens <= room)
    const [first] = fitting
    if (!first) return []
    const rank = createHash('sha256').update(first.path).digest().readUInt32BE()
    return { parts: fitting, tokens: sumBy(fitting, ({ tokens }) => tokens), rank }
  })
  return { pieces: groupsOf(files, room).flatMap((group) => pack(group, room)), leftOut }
}

interface DividedFile {
  readonly parts: readonly Part[]
  readonly tokens: number
  /** From its path alone. */
  readonly rank: number
}

/**
 * Splits the files in two until each group fits or is one file. Their paths say where, and their lengths only whether,
 * so a file that grows or shrinks moves no other group's ends, and those groups' calls are found in the cache.
 */
function groupsOf(files: readonly DividedFile[], room: number): Part[][] {
  if (files.length <= 1 || sumBy(files, ({ tokens }) => tokens) <= room) return [files.flatMap(({ parts }) => parts)]
  // By rank and not at the very middle, so that a file more or fewer seldom moves the split.
  const margin = Math.max(1, Math.round(files.length / 3))
  const at = minBy(range(margin, files.length - margin + 1), (index) => files[index]?.rank ?? 0) ?? margin
  return [...groupsOf(files.slice(0, at), room), ...groupsOf(files.slice(at), room)]
}

function pack(parts: readonly Part[], room: number): Piece[] {
  const pieces: Piece[] = []
  let spare = 0
  for (const { tokens, ...part } of parts) {
    if (tokens > spare) {
      pieces.push([])
      spare = room
    }
    spare -= tokens
    const piece = pieces.at(-1)
    const last = piece?.at(-1)
    if (last?.path !== part.path) piece?.push(part)
    else
      Object.assign(last, linesIn([...last.ranges, ...part.ranges], [...(last.removed ?? []), ...(part.removed ?? [])]))
  }
  return pieces
}

export const piecesForPreview = async (plan: Plan, request: ReviewRequest, signal?: AbortSignal): Promise<Piece[]> =>
  (await divide(plan, roomFor(plan, request, TYPICAL_MODEL).codeTokens, TYPICAL_MODEL, signal)).pieces

const linesIn = (ranges: readonly LineRange[], removed: readonly LineRange[]) => ({
  ranges: joinRanges(ranges),
  ...(removed.length > 0 && { removed: joinRanges(removed) }),
})

async function partsOf(file: SourceFile, room: number, measure: Measure, signal?: AbortSignal): Promise<Part[]> {
  const lines = linesOf(draftOf(file, []))
  const outline = () => readOutline(file, signal)
  const cut = async (rows: readonly Row[]): Promise<Part[]> => {
    // The tokenizer belongs to the model, so unlike the parsers it has to share this process.
    await giveWay()
    signal?.throwIfAborted()
    const text = renderExcerpt(file, rows, lines.length)
    const tokens =
      text.length > room * LONGEST_TOKEN ? Number.POSITIVE_INFINITY : measure.countTokens(text) + FILE_HEADING_TOKENS
    if (tokens > room && rows.length > 1) {
      const at = bestCut(rows, await outline())
      return [...(await cut(rows.slice(0, at))), ...(await cut(rows.slice(at)))]
    }
    const single = (line: number) => ({ line, endLine: line })
    const ranges = rows.flatMap((row) => (isRemoved(row) ? [] : single(row.origin)))
    const removed = rows.flatMap((row) => (isRemoved(row) ? single(row.ordinal) : []))
    return [{ path: file.path, ...linesIn(ranges, removed), tokens }]
  }
  return cut(rowsOf(linesWithin(lines, await rangesToRead(file, outline)), removedLinesOf(file)))
}

/** The row that starts the second half: the first of the outermost function or type near the middle, if there is one. */
function bestCut(rows: readonly Row[], outline: readonly LineRange[]): number {
  const [first = 1, middle = 1, last = 1] = [0.1, 0.5, 0.9].map((share) => Math.max(1, Math.floor(rows.length * share)))
  // From the end, so that a line's place is that of the lines which it replaces.
  const starts = new Map(rows.map((row, index) => [lineOf(row), index] as const).reverse())
  const outermost: { at: number; endLine: number }[] = []
  for (const { line, endLine } of outline) {
    const at = starts.get(line) ?? 0
    if (first <= at && at <= last && line > (outermost.at(-1)?.endLine ?? 0)) outermost.push({ at, endLine })
  }
  return minBy(outermost, ({ at }) => Math.abs(at - middle))?.at ?? middle
}
