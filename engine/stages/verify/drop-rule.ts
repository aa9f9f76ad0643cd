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

/** The rule only counts, so if the rest can change the outcome at all, they can by all voting alike. */
const UNANIMOUS: readonly Ballot[] = [
  { real: true, confidence: 'high' },
  { real: false, confidence: 'high' },
  { real: false, confidence: 'low' },
]

/** Whether the skeptics that have not been asked could not change the outcome. */
export const isSettled = (tier: Tier, votes: readonly Ballot[], unasked: number): boolean =>
  new Set(UNANIMOUS.map((vote) => applyDropRule(tier, [...votes, ...Array<Ballot>(unasked).fill(vote)]).kind)).size ===
  1
