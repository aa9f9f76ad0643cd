import type { EventBody } from '../../shared/events'
import { byTier, type Finding } from '../../shared/finding'
import { editFor, findingsThatAre, hasFitModel, type ReviewState } from '../../shared/state'
import { groupDuplicates, isSameProblem } from './duplicates'

/** Under this many lines, nits are few enough to show with the rest. */
export const SMALL_CHANGE_LINES = 50

/** Stage 2: decides where each new report goes. */
export function reduce(state: ReviewState, { keepNits }: { keepNits: boolean }): EventBody[] {
  const events: EventBody[] = []
  const earlier = findingsThatAre(state, 'confirmed', 'dropped', 'aside').filter((finding) => !editFor(state, finding))
  const kept: Finding[] = []

  // The first of a group leads it. The order does not depend on which reviewer finished first.
  const rank = ({ rule, lines }: Finding) => (rule?.certain ? 0 : rule ? 2 : lines ? 1 : 3)
  // An unfit model changes no tier, so its reports never lead a rule's.
  const isOutranked = ({ rule }: Finding) => Number(!rule && !hasFitModel(state))
  const found = findingsThatAre(state, 'found').sort(
    (a, b) =>
      isOutranked(a) - isOutranked(b) ||
      byTier(a, b) ||
      rank(a) - rank(b) ||
      a.id.localeCompare(b.id, 'en', { numeric: true }),
  )
  for (const finding of found) {
    const repeated = earlier.find((old) => repeats(finding, old))
    if (repeated) {
      const reason = `Already ${repeated.standing.kind === 'dropped' ? 'dropped' : 'reported'} in pass ${repeated.pass}.`
      events.push({ type: 'set-aside', finding: finding.id, aside: { kind: 'repeat', reason } })
    } else if (finding.tier === 'NIT' && !keepNits) {
      const reason = `Nits are set aside in a change of ${SMALL_CHANGE_LINES} lines or more.`
      events.push({ type: 'set-aside', finding: finding.id, aside: { kind: 'nit', reason } })
    } else kept.push(finding)
  }

  for (const [lead, ...duplicates] of groupDuplicates(kept)) {
    if (lead) events.push({ type: 'merged', finding: lead.id, duplicates: duplicates.map(({ id }) => id) })
  }
  return events
}

/** What was once taken for a nit has faced no skeptic, so a graver report of it is news. */
const repeats = (finding: Finding, old: Finding) =>
  (old.tier !== 'NIT' || finding.tier === 'NIT') && old.reports.some((report) => isSameProblem(report, finding))
