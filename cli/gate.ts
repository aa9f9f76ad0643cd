import { Option } from '@commander-js/extra-typings'
import type { Finding, Tier } from '../shared/finding'
import { NO_MODEL } from '../shared/settings'
import { confirmedFindings, type ReviewState } from '../shared/state'
import { INCOMPLETE, VERDICT_STATUS } from './exit-status'

const FAILING_TIERS = { blocker: ['BLOCKER'], suggestion: ['BLOCKER', 'SUGGESTION'], never: [] } as const
export type FailOn = keyof typeof FAILING_TIERS

export const failOnOption = () =>
  new Option('--fail-on <tier>', 'be a gate: exit with 1 for a finding at this tier or above').choices(
    Object.keys(FAILING_TIERS) as FailOn[],
  )

/** Verified or not. */
export function failingFindings(state: ReviewState, failOn: FailOn): Finding[] {
  const tiers: readonly Tier[] = FAILING_TIERS[failOn]
  return confirmedFindings(state).filter(({ tier }) => tiers.includes(tier))
}

/** What was asked for and not done. Whoever asks for the analysers alone asks for no reviewer and no skeptic. */
export function shortfalls({ request, incomplete, gaps, modelCheck, testRuns }: ReviewState): readonly string[] {
  if (request?.model !== NO_MODEL) return incomplete
  const testsFail = ['failed', 'timed-out'].includes(testRuns[0]?.outcome ?? '')
  return [...gaps.filter((reason) => reason !== modelCheck?.reason), ...(testsFail ? ['The tests fail.'] : [])]
}

export function gateStatus(state: ReviewState, failOn: FailOn): number {
  if (failingFindings(state, failOn).length > 0) return VERDICT_STATUS['CHANGES REQUESTED']
  return state.ending?.kind !== 'done' || shortfalls(state).length > 0 ? INCOMPLETE : 0
}

/** Why there was nothing to review, if that is so. */
export function whyEmpty({ ending, request }: ReviewState): string | null {
  if (ending?.kind !== 'failed') return null
  const isBlank = request?.input.kind === 'paste' && !request.input.text.trim()
  return ending.failure.isEmpty || isBlank ? ending.failure.message : null
}
