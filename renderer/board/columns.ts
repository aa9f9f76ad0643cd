import type { Finding } from '../../shared/finding'
import { findingsThatAre, type ReviewState } from '../../shared/state'

export interface Column {
  readonly name: string
  readonly cards: readonly Finding[]
  /** Folded away beneath the cards. */
  readonly nits: readonly Finding[]
}

const COLUMNS = {
  Found: 'found',
  Merged: 'merged',
  Verifying: 'verifying',
  Confirmed: 'confirmed',
  Dropped: 'dropped',
  'Set aside': 'aside',
} as const

/** Once a review has ended, empty columns fold away and the confirmed findings lead. */
export function columnsOf(review: ReviewState): Column[] {
  const columns = Object.entries(COLUMNS).flatMap(([name, kind]) => {
    const findings = findingsThatAre(review, kind)
    if (!findings.length && (review.ending || kind === 'aside')) return []
    return {
      name,
      cards: findings.filter(({ tier }) => tier !== 'NIT'),
      nits: findings.filter(({ tier }) => tier === 'NIT'),
    }
  })
  return review.ending
    ? columns.sort((a, b) => Number(b.name === 'Confirmed') - Number(a.name === 'Confirmed'))
    : columns
}

/** A selection follows its report into the finding that it was merged with. */
export function resolveSelection(review: ReviewState, id: string | null): Finding | undefined {
  const finding = id === null ? undefined : review.findings[id]
  return finding?.standing.kind === 'duplicate' ? resolveSelection(review, finding.standing.of) : finding
}
