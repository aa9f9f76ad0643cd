import { difference, intersection, memoize } from 'es-toolkit'
import { type Edit, withCompanions } from './edit'
import type { Ending, Rating, Stage, StageStatus, TestRun } from './events'
import { isCounted } from './fate'
import { byTier, type Finding, isReproduced, type Verdict } from './finding'
import { type CheckResult, type ModelInfo, type ModelProgress, NO_USAGE, type Purpose, type Usage } from './model'
import type { Compared, Comparison, Recall } from './recall'
import type { ReviewRequest } from './request'
import type { Piece, Plan, SourceFile } from './source'

export interface CallState {
  readonly id: string
  readonly pass: number
  readonly purpose: Purpose
  /** For a reviewer's call, the reviewer's name. */
  readonly label: string
  readonly status: 'queued' | 'reading' | 'thinking' | 'answering' | 'done' | 'failed'
  readonly promptRead: number
  readonly thought: string
  readonly answer: string
  readonly tokens: number
  readonly thoughtCut: boolean
  readonly failure: string | null
}

export interface PassState {
  readonly pass: number
  /** A stage that has not begun is absent. */
  readonly stages: Readonly<Partial<Record<Stage, StageStatus>>>
  readonly reviews: readonly { readonly agent: string; readonly summary: string; readonly failed: boolean }[]
  /** All edits that stood when the pass was last heard of. */
  readonly edits: readonly Edit[]
}

/** Everything known about one review: the fold of its events. */
export interface ReviewState {
  readonly id: string
  /** Of the last event folded in. */
  readonly sequence: number
  readonly startedAt: number
  readonly updatedAt: number
  readonly request: ReviewRequest | null
  /** The folder under which the history lists it. */
  readonly project: string | null
  /** What the user has called it. */
  readonly name: string | null
  /** Waiting for the reviews ahead of it. */
  readonly isQueued: boolean
  /** When the pause began; null unless it is paused. */
  readonly pausedAt: number | null
  /** The length of its wait in the queue, and of the pauses that are over. */
  readonly pausedMs: number
  /** Why it is not being saved, or what else happened to the history. */
  readonly historyNote: string | null
  /** Calls that the model never finished. */
  readonly unanswered: number
  readonly plan: Plan | null
  readonly recall: Recall | null
  /** With the earlier review, once this one has ended. */
  readonly compared: Compared | null
  readonly modelProgress: ModelProgress | null
  readonly model: ModelInfo | null
  readonly modelCheck: CheckResult | null
  /** The test command on the code as submitted, then on each revision that stood; the last is the final code's. */
  readonly testRuns: readonly TestRun[]
  /** An edit has been taken back since the last of them. */
  readonly isTestRunStale: boolean
  /** The files that an analyser could parse. */
  readonly parsed: readonly string[]
  readonly pieces: readonly Piece[]
  /** By index: those that all their reviewers finished. */
  readonly piecesRead: readonly number[]
  /** Those that only some of them finished. */
  readonly piecesPartlyRead: readonly number[]
  readonly leftOut: Piece
  readonly passes: readonly PassState[]
  readonly calls: Readonly<Record<string, CallState>>
  /** Every report ever made, by id, whatever became of it. */
  readonly findings: Readonly<Record<string, Finding>>
  /** Files that are not under review, and that an edit has changed. */
  readonly opened: readonly SourceFile[]
  /** Those that stand. The final code, the patch and the confidence follow from these. */
  readonly edits: readonly Edit[]
  /** Those that the user has rejected, and may accept again. */
  readonly declinedEdits: readonly Edit[]
  /** The ids of those of them that did not merely go with a dismissed finding, and so do not come back with it. */
  readonly rejectedByName: readonly string[]
  /** Those that the user's files hold now. */
  readonly writtenEdits: readonly Edit[]
  /** Those that a recheck found at fault, each with the pass that took it back. */
  readonly takenBack: readonly { readonly edit: Edit; readonly pass: number; readonly reason: string }[]
  readonly lookUps: readonly { readonly agent: string; readonly kind: string; readonly target: string }[]
  readonly assumedIntent: string | null
  readonly usage: Usage
  readonly thoughtTokens: number
  /** Tokens generated in each whole second since the start, with long pauses shortened. */
  readonly tokensBySecond: readonly number[]
  /** The second that the last of those counts, from the start. */
  readonly lastTokenSecond: number
  readonly caveats: readonly string[]
  /** What went wrong or unread. */
  readonly gaps: readonly string[]
  /** The gaps, and once there is a verdict, the unverified findings too. */
  readonly incomplete: readonly string[]
  readonly verdict: Verdict | null
  /** How long the review had worked when it first had one. */
  readonly msToVerdict: number | null
  readonly rating: Rating | null
  /** Null while the review runs. */
  readonly ending: Ending | null
  /** While a resumed review runs: what it had before it began again. */
  readonly beforeReplay: ReviewState | null
}

export const emptyReview = (id: string): ReviewState => ({
  id,
  sequence: 0,
  startedAt: 0,
  updatedAt: 0,
  request: null,
  project: null,
  name: null,
  isQueued: false,
  pausedAt: null,
  pausedMs: 0,
  historyNote: null,
  unanswered: 0,
  plan: null,
  recall: null,
  compared: null,
  modelProgress: null,
  model: null,
  modelCheck: null,
  testRuns: [],
  isTestRunStale: false,
  parsed: [],
  pieces: [],
  piecesRead: [],
  piecesPartlyRead: [],
  leftOut: [],
  passes: [],
  calls: {},
  findings: {},
  opened: [],
  edits: [],
  declinedEdits: [],
  rejectedByName: [],
  writtenEdits: [],
  takenBack: [],
  caveats: [],
  gaps: [],
  lookUps: [],
  assumedIntent: null,
  usage: NO_USAGE,
  thoughtTokens: 0,
  tokensBySecond: [],
  lastTokenSecond: -1,
  incomplete: [],
  verdict: null,
  msToVerdict: null,
  rating: null,
  ending: null,
  beforeReplay: null,
})

const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare

export const byId = (a: { id: string }, b: { id: string }): number => inNaturalOrder(a.id, b.id)

/** An order that does not depend on when each was found. */
export const inReadingOrder = (a: Finding, b: Finding): number =>
  byTier(a, b) || inNaturalOrder(a.file, b.file) || (a.lines?.line ?? 0) - (b.lines?.line ?? 0) || byId(a, b)

export const findingsThatAre = (state: ReviewState, ...kinds: Finding['standing']['kind'][]): Finding[] =>
  Object.values(state.findings)
    .filter(({ standing }) => kinds.includes(standing.kind))
    .sort(inReadingOrder)

/** Those that count: the problems of the code as submitted. */
export const confirmedFindings = (state: ReviewState): Finding[] =>
  Object.values(state.findings).filter(isCounted).sort(inReadingOrder)

/** Follows what the user has dismissed and restored since. */
export function comparisonOf(state: ReviewState, compared: Compared): Comparison {
  const ids = confirmedFindings(state).map(({ id }) => id)
  return {
    ...compared,
    added: difference(ids, compared.stillThere),
    stillThere: intersection(ids, compared.stillThere),
  }
}

export const hasFitModel = ({ modelCheck }: Pick<ReviewState, 'modelCheck'>): boolean =>
  modelCheck?.kind === 'fit' || modelCheck?.kind === 'trusted'

const editsByFinding = memoize(
  (edits: readonly Edit[]) => new Map(edits.flatMap((edit) => edit.findings.map((id) => [id, edit] as const))),
  { cache: new WeakMap() as Map<readonly Edit[], Map<string, Edit>> },
)

export const editFor = ({ edits }: ReviewState, { id }: Pick<Finding, 'id'>): Edit | undefined =>
  editsByFinding(edits).get(id)

/** Its reproduction failed, and passes with an edit that stands. */
export const isProvedFixed = (state: ReviewState, finding: Finding): boolean =>
  isReproduced(finding) && finding.proof?.after?.outcome === 'passed' && editFor(state, finding) !== undefined

/** All that an edit may be in. */
export const editableFiles = ({ plan, opened }: Pick<ReviewState, 'plan' | 'opened'>): SourceFile[] => [
  ...(plan?.files ?? []),
  ...opened,
]

/** An edit is written whole or not at all, so all of its files must be on the disk. */
export function writableEdits(state: ReviewState): Edit[] {
  const onDisk = new Set(editableFiles(state).flatMap(({ path, disk }) => (disk ? path : [])))
  return difference(
    state.edits,
    withCompanions(
      state.edits.filter(({ file }) => !onDisk.has(file)),
      state.edits,
    ),
  )
}

export const hasFailedStage = ({ passes }: ReviewState): boolean =>
  passes.some(({ stages }) => Object.values(stages).includes('failed'))

export const verificationOf = ({ standing }: Finding) =>
  'verification' in standing ? standing.verification.kind : 'none'

/** Neither the queue nor pauses count. */
export function elapsedMs(state: ReviewState, now: number): number {
  const { startedAt, updatedAt, isQueued, pausedAt, pausedMs, ending } = state
  return isQueued ? 0 : (ending ? updatedAt : (pausedAt ?? now)) - startedAt - pausedMs
}

/** Over the last few whole seconds in which the model wrote anything. */
export function tokensPerSecond({ tokensBySecond }: ReviewState): number {
  const recent = tokensBySecond
    .slice(0, -1)
    .filter((tokens) => tokens > 0)
    .slice(-3)
  return recent.length ? recent.reduce((sum, tokens) => sum + tokens) / recent.length : 0
}
