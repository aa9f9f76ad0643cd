import type { Aside, Finding } from './finding'

/**
 * Every place where a report can stand, and whether it counts there: in the totals, in a gate and among an export's
 * findings. In the order that a report passes through them.
 */
export const FATES = {
  found: { name: 'Found', counts: false },
  merged: { name: 'Merged', counts: false },
  verifying: { name: 'Verifying', counts: false },
  confirmed: { name: 'Confirmed', counts: true },
  /** No skeptic could settle it. */
  unverified: { name: 'Unverified', counts: true },
  /** It stands on the user's word alone. */
  restored: { name: 'Restored', counts: true },
  dropped: { name: 'Dropped', counts: false },
  /** The code as submitted does not have it. */
  caused: { name: 'From an edit', counts: false },
  systemic: { name: 'Systemic', counts: false },
  aside: { name: 'Set aside', counts: false },
  dismissed: { name: 'Dismissed', counts: false },
  /** It lives on in the finding that it was merged into. */
  duplicate: { name: 'Duplicate', counts: false },
} as const
export type Fate = keyof typeof FATES

const ASIDES: Record<Aside['kind'], Fate> = {
  systemic: 'systemic',
  dismissed: 'dismissed',
  nit: 'aside',
  repeat: 'aside',
  outside: 'aside',
}

export function fateOf({ standing, causedBy }: Finding): Fate {
  if (standing.kind === 'aside') return ASIDES[standing.aside.kind]
  if (standing.kind !== 'confirmed') return standing.kind
  if (causedBy !== null) return 'caused'
  const { kind } = standing.verification
  return kind === 'unverified' || kind === 'restored' ? kind : 'confirmed'
}

export const isCounted = (finding: Finding): boolean => FATES[fateOf(finding)].counts

/** Whether the user brought it back, and can put it where the review had it. */
export const canUnrestore = ({ standing, restoredFrom }: Finding): boolean =>
  standing.kind === 'confirmed' && restoredFrom !== undefined
