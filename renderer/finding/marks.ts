import type { Finding, Tier } from '../../shared/finding'
import { verificationOf } from '../../shared/state'
import { capitalised, type Mark } from '../ui/tone'

export const TIERS: Record<Tier, Mark> = {
  BLOCKER: { word: 'Blocker', tone: 'danger' },
  SUGGESTION: { word: 'Suggestion', tone: 'warning' },
  NIT: { word: 'Nit', tone: 'neutral' },
}

/** What there is to say about a finding besides its tier and its column. */
export function marksOf(finding: Finding, isFixed: boolean): Mark[] {
  const marks: Mark[] = []
  const verification = verificationOf(finding)
  if (verification === 'unverified' || verification === 'downgraded')
    marks.push({ word: capitalised(verification), tone: 'neutral' })
  if (verification === 'rule') marks.push({ word: 'Found by a rule', tone: 'neutral' })
  if (finding.standing.kind === 'aside' && finding.standing.aside.kind !== 'nit')
    marks.push({ word: capitalised(finding.standing.aside.kind), tone: 'neutral' })
  if (finding.causedBy) marks.push({ word: 'From an edit', tone: 'neutral' })
  if (isFixed) marks.push({ word: 'Fixed', tone: 'success' })
  return marks
}
