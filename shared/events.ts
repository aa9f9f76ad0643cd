import { z } from 'zod'
import { Edit } from './edit'
import { Failure } from './errors'
import { Aside, Confidence, EditOutcome, LookUp, Report, Tier, Verdict, Verification, Vote } from './finding'
import { CheckResult, ModelInfo, ModelProgress, Purpose, Usage } from './model'
import { Proof } from './proof'
import { Compared, Recall } from './recall'
import { ReviewRequest } from './request'
import { Piece, Plan, SourceFile } from './source'

export const Stage = z.enum(['review', 'reduce', 'verify', 'revise'])
export type Stage = z.infer<typeof Stage>

/** A stage has `failed` if the model left some of its work undone. */
export const StageStatus = z.enum(['running', 'done', 'failed', 'skipped'])
export type StageStatus = z.infer<typeof StageStatus>

export const Rating = z.object({
  confidence: Confidence,
  reason: z.string(),
  /** The facts behind it, one sentence each. */
  evidence: z.array(z.string()),
  escalate: z.boolean(),
  /** The model's own rating, before the evidence capped it; null if it was not asked. */
  opinion: z.object({ confidence: Confidence, reason: z.string() }).nullable().optional(),
})
export type Rating = z.infer<typeof Rating>

/** One run of the user's test command. `error` means that it could not be run at all. */
export const TestRun = z.object({
  outcome: z.enum(['passed', 'failed', 'timed-out', 'error']),
  /** The end of what it printed. */
  output: z.string(),
  seconds: z.number(),
})
export type TestRun = z.infer<typeof TestRun>

export const Ending = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('done') }),
  /** `interrupted` if a quit or a crash stopped it, and not the user; `outOfTime` if its time limit did. */
  z.object({ kind: z.literal('stopped'), interrupted: z.boolean().optional(), outOfTime: z.boolean().optional() }),
  z.object({ kind: z.literal('failed'), failure: Failure }),
])
export type Ending = z.infer<typeof Ending>

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape })

export const EventBody = z.discriminatedUnion('type', [
  /** `project` is the folder under which the history lists it; a paste has none. */
  event('started', { request: ReviewRequest, project: z.string().optional() }),
  /** Null brings back the title that it had. */
  event('renamed', { name: z.string().nullable() }),
  event('queue', { waiting: z.boolean() }),
  event('pause', { paused: z.boolean() }),
  /** What was found before still stands, until the model is there to go through it again: that is `replaying`. */
  event('resumed', {}),
  event('replaying', {}),
  /** The replay got no further than the run before it, whose findings stand again. */
  event('replay-abandoned', {}),
  /** What the user should know about saving this review; null once that is over. */
  event('history-note', { note: z.string().nullable() }),
  event('planned', { plan: Plan }),
  event('recalled', { recall: Recall }),
  event('compared', { compared: Compared }),
  event('model-progress', { progress: ModelProgress }),
  event('model-ready', { model: ModelInfo }),
  event('model-checked', { fitness: CheckResult }),
  /** `leftOut` holds lines too long for any piece, and `agents` the reviewers that are chosen for any. */
  event('divided', { pieces: z.array(Piece), leftOut: Piece, agents: z.array(z.string()).optional() }),
  event('piece-read', { piece: z.int() }),
  event('piece-partly-read', { piece: z.int() }),
  event('tested', { run: TestRun }),
  event('stage', { pass: z.int(), stage: Stage, status: StageStatus }),

  event('call-queued', { call: z.string(), pass: z.int(), purpose: Purpose, label: z.string() }),
  /** What is new since the call's last such event; `promptRead` is the share of the prompt evaluated, from 0 to 1. */
  event('call-progress', {
    call: z.string(),
    promptRead: z.number(),
    thought: z.string(),
    answer: z.string(),
    tokens: z.int(),
  }),
  event('call-ended', {
    call: z.string(),
    usage: Usage,
    /** The part of its output that was thought. */
    thoughtTokens: z.int().optional(),
    thoughtCut: z.boolean(),
    failure: z.string().nullable(),
    /** The model never finished, so asking again may help. */
    unanswered: z.boolean().optional(),
  }),
  /** A reviewer, a skeptic or the editor asked to see more of the project. */
  event('looked-up', { agent: z.string(), ...LookUp.shape }),
  /** The finding takes the place and the words of another of its reports. */
  event('restated', { finding: z.string(), report: z.string() }),
  event('consulted', { finding: z.string(), lookUps: z.array(LookUp) }),

  event('parsed', { file: z.string() }),
  event('found', { report: Report }),
  event('reviewed', { pass: z.int(), agent: z.string(), summary: z.string(), failed: z.boolean() }),
  event('intent-assumed', { intent: z.string() }),
  event('seen-elsewhere', { finding: z.string(), places: z.array(z.string()) }),
  event('set-aside', { finding: z.string(), aside: Aside }),
  event('merged', { finding: z.string(), duplicates: z.array(z.string()) }),
  event('verifying', { finding: z.string(), skeptics: z.int() }),
  event('voted', { finding: z.string(), vote: Vote }),
  event('verified', { finding: z.string(), verification: Verification, tier: Tier.optional() }),
  event('proved', { finding: z.string(), proof: Proof }),
  /** New evidence has come, and the skeptics vote again. */
  event('votes-withdrawn', { finding: z.string() }),
  event('blamed', { finding: z.string(), edit: z.string() }),

  /** A file of the project that is not under review, as it was before the edit that follows. */
  event('file-opened', { file: SourceFile }),
  /** `editFor` is a finding that the edit at fault was made for: the edit's own id changes when it is absorbed. */
  event('edit-faulted', { finding: z.string(), editFor: z.string(), reason: z.string() }),
  /** `replaces` names earlier edits that this one has absorbed. */
  event('edit-accepted', { edit: Edit, replaces: z.array(z.string()), madeFor: z.string().optional() }),
  event('edit-rejected', { finding: z.string(), gate: z.string(), reason: z.string() }),
  event('edit-reverted', { edit: z.string(), reason: z.string() }),

  /** What the user does with a finished review. Dismissing is `set-aside`. */
  event('restored', { finding: z.string() }),
  event('unrestored', { finding: z.string() }),
  event('asked', { finding: z.string(), question: z.string() }),
  /** Of the last question. `edit` says what became of an edit that the answer called for. */
  event('answered', { finding: z.string(), answer: z.string(), edit: EditOutcome.optional() }),
  event('unanswered', { finding: z.string(), reason: z.string() }),
  /** `byName` if the user chose about the edit itself, and it did not just go or come with its finding. */
  event('edit-chosen', { edit: z.string(), accepted: z.boolean(), byName: z.boolean().optional() }),
  event('written', { edits: z.array(Edit) }),

  /** Worth knowing, but no gap in the review. */
  event('caveat', { note: z.string() }),
  event('incomplete', { reason: z.string() }),
  event('aggregated', { verdict: Verdict, incomplete: z.array(z.string()) }),
  event('rated', { rating: Rating }),
  event('ended', { ending: Ending }),
])
export type EventBody = z.infer<typeof EventBody>

export const ReviewEvent = z.intersection(
  z.object({
    review: z.string(),
    /** Counts up from 1 within a review. Stored events skip numbers, where streamed text was joined. */
    sequence: z.int(),
    /** Milliseconds since the epoch. */
    at: z.number(),
  }),
  EventBody,
)
export type ReviewEvent = z.infer<typeof ReviewEvent>
