import { groupBy, partition } from 'es-toolkit'
import { byTier, type Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'

export interface Column {
  readonly name: string
  readonly cards: readonly Finding[]
  /** Folded away beneath the cards. */
  readonly nits: readonly Finding[]
}

/** An empty string lets everything through. */
export type Filter = Readonly<Record<'tier' | 'file' | 'reviewer', string>>
export const NO_FILTER: Filter = { tier: '', file: '', reviewer: '' }

const STAGES = { found: 'Found', merged: 'Merged', verifying: 'Verifying', confirmed: 'Confirmed', dropped: 'Dropped' }
const ASIDES = {
  systemic: 'Systemic',
  nit: 'Set aside',
  repeat: 'Set aside',
  outside: 'Set aside',
  dismissed: 'Dismissed',
}
const WHILE_RUNNING = Object.values(STAGES)
const ORDER = [...new Set([...WHILE_RUNNING, ...Object.values(ASIDES)])]

export function columnOf({ standing }: Finding): string {
  if (standing.kind === 'duplicate') return 'Duplicate'
  return standing.kind === 'aside' ? ASIDES[standing.aside.kind] : STAGES[standing.kind]
}

const passes = (finding: Finding, { tier, file, reviewer }: Filter): boolean =>
  (!tier || finding.tier === tier) &&
  (!file || finding.file === file) &&
  (!reviewer || finding.reports.some(({ agent }) => agent === reviewer))

/** Once a review has ended, empty columns fold away and the confirmed findings lead. */
export function columnsOf(findings: ReviewState['findings'], filter: Filter, hasEnded: boolean): Column[] {
  const sorted = Object.values(findings)
    .filter((finding) => passes(finding, filter))
    .sort((a, b) => byTier(a, b) || a.file.localeCompare(b.file) || (a.lines?.line ?? 0) - (b.lines?.line ?? 0))
  const groups = groupBy(sorted, columnOf)
  return [...new Set(hasEnded ? [STAGES.confirmed, ...ORDER] : ORDER)]
    .filter((name) => groups[name] || (!hasEnded && WHILE_RUNNING.includes(name)))
    .map((name) => {
      const [nits, cards] = partition(groups[name] ?? [], ({ tier }) => tier === 'NIT' && filter.tier !== 'NIT')
      return { name, cards, nits }
    })
}

/** A selection follows its report into the finding that it was merged with. */
export function resolveSelection(review: ReviewState, id: string | null): Finding | undefined {
  const finding = id === null ? undefined : review.findings[id]
  return finding?.standing.kind === 'duplicate' ? resolveSelection(review, finding.standing.of) : finding
}
