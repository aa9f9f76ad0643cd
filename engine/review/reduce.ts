import type { EventBody } from '../../shared/events'
import { type Aside, byTier, type Finding } from '../../shared/finding'
import { editFor, findingsThatAre, hasFitModel, type ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { groupDuplicates, isSameProblem } from './duplicates'
import { changedLineCount, isOnAddedLine, touchesChange, touchesEdit } from './scope'

/** Under this many lines, nits are few enough to show with the rest. */
const SMALL_CHANGE_LINES = 50
const PLACES_NAMED = 3

/** Stage 2: decides where each new report goes. Those set aside for one reason are merged too. */
export function reduce(state: ReviewState, dismissed: ReadonlyMap<string, Aside>): EventBody[] {
  const asideOf = sorter(state)
  const sections = new Map<Aside['kind'] | undefined, (Finding & { aside?: Aside })[]>()
  for (const finding of inLeadingOrder(state)) {
    const sorted = asideOf(finding)
    // A later pass's repeat stays a repeat, or restoring the dismissal would confirm the problem twice.
    const aside = sorted?.kind === 'repeat' ? sorted : (dismissed.get(finding.id) ?? sorted)
    const section = sections.get(aside?.kind) ?? []
    section.push({ ...finding, aside })
    sections.set(aside?.kind, section)
  }
  return [...sections.values()]
    .flatMap((section) => groupDuplicates(section))
    .flatMap(([lead, ...duplicates]): EventBody[] => {
      if (!lead) return []
      const merged = { type: 'merged', finding: lead.id, duplicates: duplicates.map(({ id }) => id) } as const
      return lead.aside ? [merged, { type: 'set-aside', finding: lead.id, aside: lead.aside }] : [merged]
    })
}

/** The first of a group leads it. The order does not depend on which reviewer finished first. */
function inLeadingOrder(state: ReviewState): Finding[] {
  const rank = ({ rule, lines }: Finding) => (rule?.certain ? 0 : rule ? 2 : lines ? 1 : 3)
  // An unfit model changes no tier, so its reports never lead a rule's.
  const isOutranked = ({ rule }: Finding) => Number(!rule && !hasFitModel(state))
  const { compare } = new Intl.Collator('en', { numeric: true })
  return findingsThatAre(state, 'found').sort(
    (a, b) => isOutranked(a) - isOutranked(b) || byTier(a, b) || rank(a) - rank(b) || compare(a.id, b.id),
  )
}

/** Gives the reason, if any, why a report does not go on to the skeptics. */
function sorter(state: ReviewState): (finding: Finding) => Aside | undefined {
  const files = state.plan?.files ?? []
  const keepsNits = state.request?.smallDiff ?? changedLineCount(files) < SMALL_CHANGE_LINES
  const earlier = findingsThatAre(state, 'confirmed', 'dropped', 'aside').filter((finding) => !editFor(state, finding))

  return (finding) => {
    const { tier, lines, alsoIn, rule, pass } = finding
    const file = files.find(({ path }) => path === finding.file)
    const repeated = earlier.find((old) => repeats(finding, old))
    if (repeated) {
      const fate = repeated.standing.kind === 'dropped' ? 'dropped' : 'reported'
      return { kind: 'repeat', reason: `Already ${fate} in pass ${repeated.pass}.` }
    }
    if (alsoIn.length > 0 && !(tier === 'BLOCKER' && file && lines && isOnAddedLine(file, lines))) {
      const places = alsoIn.slice(0, PLACES_NAMED).join(', ')
      return { kind: 'systemic', reason: `The same code is in ${count(alsoIn.length, 'other file')}: ${places}.` }
    }
    // In a later pass our own edits are part of the change.
    const isEdited = pass > 1 && file && lines && touchesEdit(file, state.edits, lines)
    // A change can break a line that it did not touch, so a blocker there is left to the skeptics.
    if (!rule && tier !== 'BLOCKER' && file && lines && !touchesChange(file, lines) && !isEdited) {
      return { kind: 'outside', reason: 'It is about lines that the change did not touch.' }
    }
    if (tier === 'NIT' && !keepsNits) {
      return { kind: 'nit', reason: `Nits are set aside in a change of ${SMALL_CHANGE_LINES} lines or more.` }
    }
    return undefined
  }
}

/** A graver report of a problem that still stands is news: the verdict may turn on it. */
function repeats(finding: Finding, old: Finding): boolean {
  const { standing, reports } = old
  const isSettled = standing.kind === 'dropped' || (standing.kind === 'aside' && standing.aside.kind === 'dismissed')
  const isGraver = reports.every((report) => byTier(finding, report) < 0)
  return (!isGraver || (isSettled && old.tier !== 'NIT')) && reports.some((report) => isSameProblem(report, finding))
}
