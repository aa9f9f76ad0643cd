import { partition } from 'es-toolkit'
import { FATES, type Fate, fateOf } from '../../shared/fate'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { tallyOf } from '../../shared/tally'

export interface Column {
  readonly name: string
  /** Whether its findings are among the totals. */
  readonly counts: boolean
  readonly cards: readonly Finding[]
  /** Folded away beneath the cards. */
  readonly nits: readonly Finding[]
}

/** An empty string lets everything through. */
export type Filter = Readonly<Record<'tier' | 'file' | 'reviewer', string>>
export const NO_FILTER: Filter = { tier: '', file: '', reviewer: '' }

const ORDER = (Object.keys(FATES) as Fate[]).filter((fate) => fate !== 'duplicate')
const COUNTED_FIRST = partition(ORDER, (fate) => FATES[fate].counts).flat()
const WHILE_RUNNING: readonly Fate[] = ['found', 'merged', 'verifying', 'confirmed', 'dropped']

export const columnOf = (finding: Finding): string => FATES[fateOf(finding)].name

const passes = (finding: Finding, { tier, file, reviewer }: Filter): boolean =>
  (!tier || finding.tier === tier) &&
  (!file || finding.file === file) &&
  (!reviewer || finding.reports.some(({ agent }) => agent === reviewer))

/** Once a review has ended, empty columns fold away and the findings that count lead. */
export function columnsOf(findings: ReviewState['findings'], filter: Filter, hasEnded: boolean): Column[] {
  const { byFate } = tallyOf({ findings, modelCheck: null })
  return (hasEnded ? COUNTED_FIRST : ORDER).flatMap((fate) => {
    const shown = byFate[fate].filter((finding) => passes(finding, filter))
    if (shown.length === 0 && (hasEnded || !WHILE_RUNNING.includes(fate))) return []
    const [nits, cards] = partition(shown, ({ tier }) => tier === 'NIT' && filter.tier !== 'NIT')
    return { ...FATES[fate], cards, nits }
  })
}

/** A selection follows its report into the finding that it was merged with. */
export function resolveSelection(review: ReviewState, id: string | null): Finding | undefined {
  const finding = id === null ? undefined : review.findings[id]
  return finding?.standing.kind === 'duplicate' ? resolveSelection(review, finding.standing.of) : finding
}
