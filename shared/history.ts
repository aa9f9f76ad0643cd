import { z } from 'zod'
import { isRefusal } from './errors'
import { Ending } from './events'
import { Verdict } from './finding'
import { titleOfPaste } from './paste-title'
import type { ReviewRequest } from './request'
import { hasFailedStage, type ReviewState } from './state'

export const INTERRUPTED: Ending = { kind: 'stopped', interrupted: true }

export const isInterrupted = (ending: Ending | null): boolean => ending?.kind === 'stopped' && !!ending.interrupted

export const isOutOfTime = (ending: Ending | null): boolean => ending?.kind === 'stopped' && !!ending.outOfTime

/** What the list of reviews shows, stored beside the events so that listing folds nothing. */
export const ReviewSummary = z.object({
  id: z.string(),
  /** Of the last event that it reflects. */
  sequence: z.int(),
  title: z.string(),
  /** The plan's title, by which a repeat is recognised whatever the review is called. */
  subject: z.string().nullable().default(null),
  project: z.string().nullable().default(null),
  startedAt: z.number(),
  isQueued: z.boolean(),
  isPaused: z.boolean().default(false),
  ending: Ending.nullable(),
  verdict: Verdict.nullable(),
  canResume: z.boolean(),
})
export type ReviewSummary = z.infer<typeof ReviewSummary>

export interface ListedReview extends ReviewSummary {
  /** Another process is running it, so no events will come. */
  readonly isElsewhere: boolean
}

export interface Speed {
  readonly outputTokensPerSecond: number
  readonly promptTokensPerSecond: number
  /** All that a review wrote, votes and edits too, for each time that a reviewer first read a piece. */
  readonly outputTokensPerReading: number
}

function lacksRating({ calls }: ReviewState): boolean {
  const ratings = Object.values(calls).filter(({ purpose }) => purpose === 'rate')
  return ratings.length > 0 && ratings.every(({ status }) => status === 'failed')
}

/** Whether it was cut short by something that may have passed. Refused input would only be refused again. */
export function canResume(state: ReviewState): boolean {
  const { plan, ending, unanswered, incomplete } = state
  if (ending?.kind === 'done')
    return unanswered > 0 && (incomplete.length > 0 || hasFailedStage(state) || lacksRating(state))
  if (ending?.kind === 'failed') return plan !== null || !isRefusal(ending.failure)
  return ending !== null
}

export const lastPartOf = (path: string): string => path.split('/').findLast(Boolean) ?? path

function titleBeforePlan(input: ReviewRequest['input'] | undefined): string {
  if (input?.kind === 'git') return lastPartOf(input.cwd)
  if (input?.kind === 'paths') return input.paths.map(lastPartOf).join(', ')
  return input?.name || 'Review'
}

export function titleOf({ name, request, plan }: Pick<ReviewState, 'name' | 'request' | 'plan'>): string {
  if (name) return name
  if (request?.input.kind === 'paste' && !request.input.name) {
    // A diff or a chat answer may name its files, which says more.
    const [file] = plan?.files ?? []
    if (!file) return titleOfPaste(request.input.text, null, request.task)
    if (plan?.title.startsWith('paste')) return titleOfPaste(file.text, file.kind, request.task)
  }
  return plan?.title ?? titleBeforePlan(request?.input)
}

export function summaryOf(state: ReviewState): ReviewSummary {
  const { id, sequence, project, startedAt, isQueued, ending, verdict, plan } = state
  const names = { title: titleOf(state), subject: plan?.title ?? null, project }
  const isPaused = state.pausedAt !== null
  return { id, sequence, ...names, startedAt, isQueued, isPaused, ending, verdict, canResume: canResume(state) }
}
