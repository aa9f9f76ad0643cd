import { uniq } from 'es-toolkit'
import type { Verdict } from '../../shared/finding'
import { confirmedFindings, type ReviewState } from '../../shared/state'

/** Stage 4: the verdict on the code as submitted, over all passes, and every reason why the review is not whole. */
export function aggregate(state: ReviewState): { verdict: Verdict; incomplete: string[] } {
  const findings = confirmedFindings(state)
  const unverified = findings.flatMap(({ title, standing }) =>
    standing.kind === 'confirmed' && standing.verification.kind === 'unverified'
      ? `"${title}" is unverified. ${standing.verification.reason}`
      : [],
  )
  const incomplete = uniq([...state.incomplete, ...unverified])
  const has = (tier: string) => findings.some((finding) => finding.tier === tier)

  if (has('BLOCKER')) return { verdict: 'CHANGES REQUESTED', incomplete }
  if (incomplete.length > 0) return { verdict: 'INCOMPLETE', incomplete }
  return { verdict: has('SUGGESTION') ? 'APPROVED WITH SUGGESTIONS' : 'APPROVED', incomplete }
}
