import { upperFirst } from 'es-toolkit'
import { type Angle, type Finding, isReproduced, type Tier, type Vote } from '../../shared/finding'
import type { Comparison } from '../../shared/recall'
import { type ReviewState, verificationOf } from '../../shared/state'
import type { Mark } from '../ui/tone'

/** Each skeptic's task. None is a question, since a vote beside it would read as the answer. */
export const ANGLES: Record<Angle, string> = {
  misread: 'Looks for a misreading',
  handled: 'Looks for code that handles it',
  unreachable: 'Looks for a way to reach it',
}

export const stanceOf = ({ real, trivial }: Vote) => (real ? 'upheld' : trivial ? 'trivial' : 'refuted')

/** Against the review of the code's earlier version. */
export function sinceOf(comparison: Comparison | null, { id }: Finding): Mark[] {
  if (comparison?.added.includes(id)) return [{ word: 'New', tone: 'accent' }]
  return comparison?.stillThere.includes(id) ? [{ word: 'Still there', tone: 'neutral' }] : []
}

export const TIERS: Record<Tier, Mark> = {
  BLOCKER: { word: 'Blocker', tone: 'danger' },
  SUGGESTION: { word: 'Suggestion', tone: 'warning' },
  NIT: { word: 'Nit', tone: 'neutral' },
}

const EDIT_MARKS = {
  ready: { word: 'Fix ready', tone: 'success' },
  applied: { word: 'Fix applied', tone: 'success' },
  rejected: { word: 'Fix rejected', tone: 'neutral' },
  stale: { word: 'Fix rejected, still in your file', tone: 'warning' },
} as const
export type EditMark = keyof typeof EDIT_MARKS

/** What has become of each finding's edit, by the finding's id. */
export function editMarksOf(
  review: Pick<ReviewState, 'edits' | 'declinedEdits' | 'writtenEdits'>,
): Map<string, EditMark> {
  const marked = (edits: ReviewState['edits'], mark: EditMark) =>
    edits.flatMap(({ findings }) => findings.map((id) => [id, mark] as const))
  return new Map([
    ...marked(review.edits, 'ready'),
    ...marked(review.writtenEdits, 'applied'),
    ...marked(review.declinedEdits, 'rejected'),
    ...marked(
      review.declinedEdits.filter(({ id }) => review.writtenEdits.some((written) => written.id === id)),
      'stale',
    ),
  ])
}

/** What there is to say about a finding besides its tier and its column. */
export function marksOf(finding: Finding, edit?: EditMark): Mark[] {
  const marks: Mark[] = []
  const verification = verificationOf(finding)
  if (isReproduced(finding)) marks.push({ word: 'Reproduced', tone: 'accent' })
  if (finding.proof?.outcome === 'passed') marks.push({ word: 'Not reproduced', tone: 'neutral' })
  if (verification === 'unverified' || verification === 'downgraded')
    marks.push({ word: upperFirst(verification), tone: 'neutral' })
  if (verification === 'rule') marks.push({ word: 'Certain', tone: 'neutral' })
  if (finding.standing.kind === 'aside' && ['repeat', 'outside'].includes(finding.standing.aside.kind))
    marks.push({ word: upperFirst(finding.standing.aside.kind), tone: 'neutral' })
  if (finding.causedBy) marks.push({ word: 'From an edit', tone: 'neutral' })
  if (finding.alsoIn.length) marks.push({ word: 'Systemic', tone: 'accent' })
  if (finding.restored && finding.standing.kind === 'confirmed') marks.push({ word: 'Restored', tone: 'neutral' })
  if (edit) marks.push(EDIT_MARKS[edit])
  return marks
}
