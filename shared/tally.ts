import { groupBy, mapValues } from 'es-toolkit'
import { FATES, type Fate, fateOf, isCounted } from './fate'
import type { Finding, Tier } from './finding'
import { editFor, hasFitModel, inReadingOrder, type ReviewState, verificationOf } from './state'
import { count } from './words'

/** Each list has the gravest first, then goes by file and line. */
export interface Tally {
  /** Every report is in exactly one of these. */
  readonly byFate: Readonly<Record<Fate, readonly Finding[]>>
  /** The problems of the code as submitted. */
  readonly counted: readonly Finding[]
  /** How many of those are of each tier. */
  readonly tiers: Readonly<Record<Tier, number>>
  /** Those of them that set the verdict. Without a fit model, only a rule's certainty and the user's word do. */
  readonly deciding: readonly Finding[]
}

/** Where each finding stands, and which count. The board, the totals, the verdict and the exports all read this. */
export function tallyOf(state: Pick<ReviewState, 'findings' | 'modelCheck'>): Tally {
  const all = Object.values(state.findings).sort(inReadingOrder)
  const groups: Partial<Record<Fate, Finding[]>> = groupBy(all, fateOf)
  const counted = all.filter(isCounted)
  const of = (tier: Tier) => counted.filter((finding) => finding.tier === tier).length
  return {
    byFate: mapValues(FATES, (_, fate) => groups[fate] ?? []),
    counted,
    tiers: { BLOCKER: of('BLOCKER'), SUGGESTION: of('SUGGESTION'), NIT: of('NIT') },
    deciding: counted.filter((finding) => hasFitModel(state) || finding.restored || verificationOf(finding) === 'rule'),
  }
}

/**
 * The verdict is about the code as submitted, and the confidence about the code with its fixes. These words follow the
 * confidence while it rests on fixes that the user's files do not hold: "once the 2 fixes are applied".
 */
export function confidenceCondition(state: ReviewState): string | null {
  if (!state.rating || state.rating.confidence === 'low') return null
  const written = new Set(state.writtenEdits.map(({ id }) => id))
  const waiting = tallyOf(state).counted.filter((finding) => {
    const edit = editFor(state, finding)
    return finding.tier !== 'NIT' && edit && !written.has(edit.id)
  }).length
  if (waiting === 0) return null
  return `once the ${waiting === 1 ? 'fix is' : `${count(waiting, 'fix', 'fixes')} are`} applied`
}
