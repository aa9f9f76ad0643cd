import { groupBy } from 'es-toolkit'
import { byFile } from '../../../shared/by-file'
import type { EventBody } from '../../../shared/events'
import { type Aside, byTier, type Finding } from '../../../shared/finding'
import { byId, findingsThatAre, hasFitModel, type ReviewState } from '../../../shared/state'
import { count } from '../../../shared/words'
import { isSameProblem } from '../../triage/same-problem'
import { changedLineCount, touchesChange, touchesEdit } from '../../workspace/changed-lines'
import { findsBlockers } from '../review/roster'
import { groupDuplicates } from './duplicates'
import { joinRepeats } from './repeats'

/** Under this many lines, nits are few enough to show with the rest. */
const SMALL_CHANGE_LINES = 50
const PLACES_NAMED = 3

type Sorted = Finding & { readonly aside?: Aside }

/** Stage 2: decides where each new report goes. `group` merges those that go on to the skeptics. */
export async function reduce(
  state: ReviewState,
  dismissed?: ReadonlyMap<string, Aside>,
  group: (reports: Sorted[]) => Sorted[][] | Promise<Sorted[][]> = groupDuplicates,
): Promise<EventBody[]> {
  const asideOf = sorter(state)
  const sections = new Map<Aside['kind'] | undefined, Sorted[]>()
  for (const finding of inLeadingOrder(state)) {
    const sorted = asideOf(finding)
    // A later pass's repeat stays a repeat, or restoring the dismissal would confirm the problem twice.
    const aside = sorted?.kind === 'repeat' ? sorted : (dismissed?.get(finding.id) ?? sorted)
    const section = sections.get(aside?.kind) ?? []
    section.push({ ...finding, aside })
    sections.set(aside?.kind, section)
  }
  // With no model to show them to, a file's pieces mean nothing.
  const pieces = hasFitModel(state) ? state.pieces : []
  // Those set aside for one reason are merged too, but are not worth a call.
  const groups = await Promise.all(
    [...sections].map(async ([kind, section]) => {
      if (!kind) return joinRepeats(await group(section), pieces)
      // Repeats join only under one reason, since restoring a finding undoes only its own dismissal.
      const reasons = Object.values(groupBy(groupDuplicates(section), ([lead]) => JSON.stringify(lead?.aside)))
      return reasons.flatMap((groups) => joinRepeats(groups, pieces))
    }),
  )
  return groups.flat().flatMap(([lead, ...duplicates]): EventBody[] => {
    if (!lead) return []
    const merged = { type: 'merged', finding: lead.id, duplicates: duplicates.map(({ id }) => id) } as const
    return lead.aside ? [merged, { type: 'set-aside', finding: lead.id, aside: lead.aside }] : [merged]
  })
}

/** Why a nit is set aside, unless the change is small. */
export function nitAside({ request, plan }: ReviewState): Aside | undefined {
  const keepsNits = request?.smallDiff ?? changedLineCount(plan?.files ?? []) < SMALL_CHANGE_LINES
  return keepsNits
    ? undefined
    : { kind: 'nit', reason: `Nits are set aside when ${SMALL_CHANGE_LINES} lines or more are under review.` }
}

/** The first of a group leads it. The order does not depend on which reviewer finished first. */
function inLeadingOrder(state: ReviewState): Finding[] {
  const rank = ({ rule, lines }: Finding) => (rule?.certain ? 0 : rule ? 2 : lines ? 1 : 3)
  // An unfit model changes no tier, so its reports never lead a rule's.
  const isOutranked = ({ rule }: Finding) => Number(!rule && !hasFitModel(state))
  // Some reviewers describe a failure, and others only its background.
  const isBackground = ({ agent }: Finding) => Number(!findsBlockers(agent))
  return findingsThatAre(state, 'found').sort(
    (a, b) =>
      isOutranked(a) - isOutranked(b) ||
      byTier(a, b) ||
      rank(a) - rank(b) ||
      isBackground(a) - isBackground(b) ||
      byId(a, b),
  )
}

/** Gives the reason, if any, why a report does not go on to the skeptics. */
function sorter(state: ReviewState): (finding: Finding) => Aside | undefined {
  const ifNit = nitAside(state)
  const earlier = byFile(findingsThatAre(state, 'confirmed', 'dropped', 'aside'))
  const beyondTheChange = scopeSorter(state)

  return (finding) => {
    const repeated = earlier.get(finding.file)?.find((old) => repeats(finding, old))
    if (repeated) {
      const fate = repeated.standing.kind === 'dropped' ? 'dropped' : 'reported'
      return { kind: 'repeat', reason: `Already ${fate} in pass ${repeated.pass}.` }
    }
    // What a later pass finds may be our own edit's doing, wherever it stands, so it is sorted once that is known.
    if (finding.tier !== 'NIT') return finding.pass === 1 ? beyondTheChange(finding) : undefined
    return beyondTheChange(finding) ?? ifNit
  }
}

/** Gives the reason, if any, why a finding is no fault of the change under review. */
export function scopeSorter({ plan, edits }: ReviewState): (finding: Finding) => Aside | undefined {
  const files = new Map(plan?.files.map((file) => [file.path, file]))
  const editsIn = byFile(edits)
  return ({ tier, lines, alsoIn, rule, file: path }) => {
    const file = files.get(path)
    if (!file || !lines) return undefined
    // In a later pass our own edits are part of the change.
    const isInChange = touchesChange(file, lines) || touchesEdit(file, editsIn.get(path) ?? [], lines)
    if (alsoIn.length > 0 && !(tier === 'BLOCKER' && isInChange)) {
      const places = alsoIn.slice(0, PLACES_NAMED).join(', ')
      return { kind: 'systemic', reason: `The same code is in ${count(alsoIn.length, 'other file')}: ${places}.` }
    }
    // A change can break a line that it did not touch, so a blocker there is left to the skeptics.
    if (rule || tier === 'BLOCKER' || isInChange) return undefined
    return { kind: 'outside', reason: 'It is about lines that the change did not touch.' }
  }
}

/** A graver report of a problem that still stands is news: the verdict may turn on it. */
function repeats(finding: Finding, old: Finding): boolean {
  const { standing, reports } = old
  const isSettled = standing.kind === 'dropped' || (standing.kind === 'aside' && standing.aside.kind === 'dismissed')
  const isGraver = reports.every((report) => byTier(finding, report) < 0)
  return (!isGraver || (isSettled && old.tier !== 'NIT')) && reports.some((report) => isSameProblem(report, finding))
}
