import type { Angle, Tier, Verification, Vote } from '../../../shared/finding'

export const SKEPTICS: Readonly<Record<Tier, readonly Angle[]>> = {
  BLOCKER: ['misread', 'handled', 'unreachable'],
  SUGGESTION: ['misread', 'handled'],
  NIT: [],
}

const DOUBTS_TO_OVERTURN = 2

/** `votes` holds only those that were cast; a skeptic that failed is missing from it. */
export function applyDropRule(tier: Tier, votes: readonly Pick<Vote, 'real' | 'confidence'>[]): Verification {
  const asked = SKEPTICS[tier].length
  if (asked === 0) return { kind: 'none' }

  const doubts = votes.filter(({ real }) => !real)
  if (doubts.length >= DOUBTS_TO_OVERTURN) {
    const firm = doubts.filter(({ confidence }) => confidence === 'high')
    return { kind: tier === 'SUGGESTION' || firm.length >= DOUBTS_TO_OVERTURN ? 'refuted' : 'downgraded' }
  }
  const missing = asked - votes.length
  if (doubts.length + missing >= DOUBTS_TO_OVERTURN) {
    return { kind: 'unverified', reason: `${missing} of ${asked} skeptics gave no vote.` }
  }
  return { kind: 'upheld' }
}

type Ballot = Pick<Vote, 'real' | 'confidence'>

/** All that a skeptic can do that the rule tells apart: the last is to fail. */
const POSSIBLE: readonly (readonly Ballot[])[] = [
  [{ real: true, confidence: 'high' }],
  [{ real: false, confidence: 'high' }],
  [{ real: false, confidence: 'low' }],
  [],
]

const outcomesAfter = (tier: Tier, votes: readonly Ballot[], toCome: number): Verification['kind'][] =>
  toCome === 0
    ? [applyDropRule(tier, votes).kind]
    : POSSIBLE.flatMap((vote) => outcomesAfter(tier, [...votes, ...vote], toCome - 1))

/** Whether the skeptics that have not been asked could not change the outcome. */
export const isSettled = (tier: Tier, votes: readonly Ballot[], unasked: number): boolean =>
  // Before any is asked there is nothing to work out, which counts among hundreds of findings.
  (unasked < SKEPTICS[tier].length || unasked === 0) && new Set(outcomesAfter(tier, votes, unasked)).size === 1
