import { createHash } from 'node:crypto'
import { minBy, once, range, sumBy } from 'es-toolkit'
import type { Model } from '../../models/model'
import { defaultProfile } from '../../models/profile'
import { joinRanges } from '../../shared/lines'
import { LONGEST_TOKEN } from '../../shared/model'
import type { ReviewRequest } from '../../shared/request'
import type { LineRange, Piece, Plan, SourceFile } from '../../shared/source'
import { type DraftLine, draftOf, linesOf } from '../editing/draft'
import { giveWay, mapGently } from '../give-way'
import { outlineOf } from '../project/outline'
import { contextOf } from '../prompts/context'
import { renderExcerpt } from '../prompts/excerpt'
import { rangesToRead } from './scope'

export type Measure = Pick<Model, 'countTokens' | 'profile'> & { readonly info: { readonly contextSize: number } }

/** What is assumed when there is no model to ask. */
export const TYPICAL_MODEL: Measure = {
  info: { contextSize: 32_768 },
  profile: defaultProfile(true),
  countTokens: (text) => Math.ceil(text.length / 3.5),
}

/** Room for the longest question after the code, for the chat template, and for edits to lengthen the code. */
const QUESTION_TOKENS = 1536
/** A reviewer gives only so many findings, and attends less well to more than this, whatever would fit. */
const LARGEST_PIECE_TOKENS = 16_000
const MOST_LOOK_UP_TOKENS = 3000
const FILE_HEADING_TOKENS = 24

/** How one call's context is shared out, in tokens. */
export interface Room {
  readonly code: number
  readonly lookUps: number
  /** The share of the project's rules that fits, from 0 to 1. */
  readonly rulesShare: number
}

export function roomFor(plan: Plan, request: ReviewRequest, measure: Measure): Room {
  const { info, profile } = measure
  const { system, shared } = contextOf([], { plan, request, rulesShare: 0 })
  const reserved = QUESTION_TOKENS + profile.thoughtBudget[request.effort].review + profile.maxAnswerTokens
  const free = Math.max(0, info.contextSize - reserved - measure.countTokens(system + shared))
  const ruleTokens = sumBy(plan.project.rules, ({ text }) => measure.countTokens(text) + FILE_HEADING_TOKENS)
  const rules = Math.min(ruleTokens, free / 3)
  const lookUps = plan.project.root ? Math.floor(Math.min(MOST_LOOK_UP_TOKENS, free / 5)) : 0
  return {
    code: Math.floor(Math.min(LARGEST_PIECE_TOKENS, free - rules - lookUps)),
    lookUps,
    rulesShare: ruleTokens ? rules / ruleTokens : 1,
  }
}

interface Part {
  readonly path: string
  readonly ranges: LineRange[]
  readonly tokens: number
}

/** Stage 0: cuts the input into pieces of at most `room` tokens. `leftOut` holds single lines that are longer. */
export async function divide(plan: Plan, room: number, measure: Measure): Promise<{ pieces: Piece[]; leftOut: Piece }> {
  const parts = await mapGently(plan.files, (file) => partsOf(file, room, measure))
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
    if (last?.path === part.path) last.ranges = joinRanges([...last.ranges, ...part.ranges])
    else piece?.push(part)
  }
  return pieces
}

export const piecesForPreview = async (plan: Plan, request: ReviewRequest): Promise<Piece[]> =>
  (await divide(plan, roomFor(plan, request, TYPICAL_MODEL).code, TYPICAL_MODEL)).pieces

function partsOf(file: SourceFile, room: number, measure: Measure): Promise<Part[]> {
  const { path } = file
  const lines = linesOf(draftOf(file, []))
  const outline = once(() => outlineOf(file))
  const cut = async (ranges: LineRange[]): Promise<Part[]> => {
    await giveWay()
    const visible = ranges.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine))
    const text = renderExcerpt(file, visible, lines.length)
    const tokens =
      text.length > room * LONGEST_TOKEN ? Number.POSITIVE_INFINITY : measure.countTokens(text) + FILE_HEADING_TOKENS
    if (tokens <= room || visible.length <= 1) return [{ path, ranges, tokens }]
    await giveWay()
    const at = bestCut(visible, outline())
    const before = ranges.flatMap(({ line, endLine }) =>
      line < at ? { line, endLine: Math.min(endLine, at - 1) } : [],
    )
    const after = ranges.flatMap(({ line, endLine }) => (endLine >= at ? { line: Math.max(line, at), endLine } : []))
    return [...(await cut(before)), ...(await cut(after))]
  }
  return cut(rangesToRead(file))
}

/** The line that starts the second half: that of the outermost function or type near the middle, if there is one. */
function bestCut(visible: readonly DraftLine[], outline: readonly LineRange[]): number {
  const lineAt = (share: number) => visible[Math.max(1, Math.floor(visible.length * share))]?.origin ?? 0
  const [first, middle, last] = [lineAt(0.1), lineAt(0.5), lineAt(0.9)]
  const starts = outline.filter(({ line }) => first <= line && line <= last)
  const outermost: LineRange[] = []
  for (const block of starts) if (block.line > (outermost.at(-1)?.endLine ?? 0)) outermost.push(block)
  return minBy(outermost, ({ line }) => Math.abs(line - middle))?.line ?? middle
}
