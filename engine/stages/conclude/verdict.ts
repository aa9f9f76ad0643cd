import { uniq } from 'es-toolkit'
import type { Tier, Verdict } from '../../../shared/finding'
import type { ReviewState } from '../../../shared/state'
import { tallyOf } from '../../../shared/tally'
import { doubtsFromAddressing } from '../review/addressed'

/** Stage 4: the verdict on the code as submitted, over all passes, and every reason why the review is not whole. */
export function aggregate(state: ReviewState): { verdict: Verdict; incomplete: string[] } {
  const findings = tallyOf(state).deciding
  const has = (tier: Tier) => findings.some((finding) => finding.tier === tier)
  const unverified = findings.flatMap(({ title, standing }) =>
    standing.kind === 'confirmed' && standing.verification.kind === 'unverified'
      ? `"${title}" is unverified. ${standing.verification.reason}`
      : [],
  )
  const testsFail = ['failed', 'timed-out'].includes(state.testRuns[0]?.outcome ?? '')
  const unexplained =
    testsFail && !has('BLOCKER') && !has('SUGGESTION') ? ['The tests fail, and no finding says why.'] : []
  const incomplete = uniq([...state.gaps, ...unverified, ...unexplained, ...doubtsFromAddressing(state)])

  if (has('BLOCKER')) return { verdict: 'CHANGES REQUESTED', incomplete }
  if (incomplete.length > 0) return { verdict: 'INCOMPLETE', incomplete }
  return { verdict: has('SUGGESTION') ? 'APPROVED WITH SUGGESTIONS' : 'APPROVED', incomplete }
}
