import { upperFirst } from 'es-toolkit'
import { isRefusal } from '../../shared/errors'
import type { Stage } from '../../shared/events'
import { type Confidence, Tier, type Verdict } from '../../shared/finding'
import type { Domain } from '../../shared/request'
import { confirmedFindings, editFor, hasFitModel, type ReviewState } from '../../shared/state'
import { confidenceCondition } from '../../shared/tally'
import { count } from '../../shared/words'
import type { Mark } from '../ui/tone'

export const DOMAIN_NAMES: Record<Domain, string> = {
  ios: 'iOS',
  web: 'Web',
  python: 'Python',
  trading: 'Trading',
  vc: 'Investment memo',
  general: 'General',
}

const SPELLINGS = new Map([
  ['qa', 'QA'],
  ['devops', 'DevOps'],
])

export const reviewerName = (agent: string): string => SPELLINGS.get(agent) ?? upperFirst(agent)

const VERDICTS: Record<Verdict, Mark> = {
  'CHANGES REQUESTED': { word: 'Changes requested', tone: 'danger' },
  INCOMPLETE: { word: 'Incomplete', tone: 'warning' },
  'APPROVED WITH SUGGESTIONS': { word: 'Approved with suggestions', tone: 'success' },
  APPROVED: { word: 'Approved', tone: 'success' },
}

export const CONFIDENCES: Record<Confidence, Mark & { meaning: string }> = {
  high: { word: 'High', tone: 'success', meaning: 'Ready to ship' },
  medium: { word: 'Medium', tone: 'warning', meaning: 'Has caveats to look at' },
  low: { word: 'Low', tone: 'danger', meaning: 'Not ready to ship' },
}

const DOING: Record<Stage, string> = { review: 'Reviewing', reduce: 'Merging', verify: 'Verifying', revise: 'Revising' }

function doing({ isQueued, plan, model, modelCheck, passes }: ReviewState): string {
  if (isQueued) return 'Queued'
  if (!plan) return 'Reading the input'
  const running = Object.entries(passes.at(-1)?.stages ?? {}).find(([, status]) => status === 'running')
  if (!modelCheck && !(model && passes.length)) return model ? 'Checking the model' : 'Preparing the model'
  if (running) return DOING[running[0] as Stage]
  return passes.length ? 'Rating' : 'Starting'
}

/** The verdict is known when the skeptics finish, while the edits are still being made. */
export const earlyVerdictOf = ({ ending, verdict, pausedAt }: ReviewState): Mark | null =>
  !ending && verdict && pausedAt === null ? VERDICTS[verdict] : null

/** Where a review stands, in a word or two. One that failed or was stopped never reads as approved. */
export function outcomeOf(review: ReviewState): Mark {
  const { ending, verdict } = review
  if (review.pausedAt !== null) return { word: 'Paused', tone: 'neutral' }
  if (!ending) return { word: doing(review), tone: 'accent' }
  if (ending.kind === 'failed') {
    return { word: isRefusal(ending.failure) ? 'Not reviewed' : 'Failed', tone: 'danger' }
  }
  if (ending.kind === 'stopped' && !ending.outOfTime)
    return ending.interrupted ? { word: 'Interrupted', tone: 'warning' } : { word: 'Stopped', tone: 'neutral' }
  return VERDICTS[verdict ?? 'INCOMPLETE']
}

/** "2 blockers, 1 suggestion · 2 with a fix" */
export function describeFindings(review: ReviewState): string {
  const findings = confirmedFindings(review)
  if (!findings.length) return review.ending ? 'No confirmed findings' : 'No confirmed findings yet'
  const tiers = Tier.options.flatMap((tier) => {
    const amount = findings.filter((finding) => finding.tier === tier).length
    return amount ? count(amount, tier.toLowerCase()) : []
  })
  const fixed = findings.filter((finding) => editFor(review, finding)).length
  return tiers.join(', ') + (fixed ? ` · ${fixed} with a fix` : '')
}

/** The rating is of the revised code and the verdict of the submitted, so beside a verdict it names its condition. */
export function describeConfidence(review: ReviewState): string {
  const { rating, ending, model } = review
  if (!rating) return ending ? 'It ended too soon' : 'Pending'
  const condition = confidenceCondition(review)
  if (condition) return upperFirst(condition)
  return !hasFitModel(review) || model?.caveats.length ? 'See the evidence' : CONFIDENCES[rating.confidence].meaning
}

/** Why no finding stands. An incomplete review never reads as clean. */
export function whyNoFindings(review: ReviewState): string {
  const { findings, ending, incomplete } = review
  if (!ending) return 'No findings so far.'
  if (ending.kind !== 'done' || incomplete.length) {
    return `This review is incomplete, so the ${subjectOf(review)} may not be clean.`
  }
  return Object.keys(findings).length ? 'No finding stands.' : 'The reviewers reported nothing.'
}

const subjectOf = ({ plan }: ReviewState): 'code' | 'text' =>
  plan?.files.every(({ kind }) => kind === 'prose') ? 'text' : 'code'

export const describeSize = (text: string): string => count(text.replace(/\n$/, '').split('\n').length, 'line')

export function describeDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000))
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}

/** Rounded coarsely, since it is only an estimate. */
export function describeEstimate(seconds: number): string {
  if (seconds < 55) return `about ${Math.max(1, Math.round(seconds / 5)) * 5} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 90 ? `about ${minutes} min` : `about ${Math.round(minutes / 30) / 2} h`
}
