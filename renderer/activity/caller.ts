import type { CallState } from '../../shared/state'
import { ANGLES } from '../finding/marks'
import { reviewerName } from '../review/wording'

interface Caller {
  readonly name: string
  readonly role: string
}

/** By the label that the engine gives a call. */
const CALLERS = new Map<string, Caller>([
  ...Object.entries(ANGLES).map(([angle, role]) => [`skeptic (${angle})`, { name: 'Skeptic', role }] as const),
  ['merger', { name: 'Merger', role: 'Are these one problem?' }],
  ['prover', { name: 'Prover', role: 'Writes a reproduction' }],
  ['witness', { name: 'Witness', role: 'Did it fail as claimed?' }],
  ['critique', { name: 'Critique', role: 'Did the edits work?' }],
  ['editor', { name: 'Editor', role: 'Writes an edit' }],
  ['judge', { name: 'Judge', role: 'Which version is right?' }],
  ['recheck', { name: 'Recheck', role: 'Did the edit fix it?' }],
  ['blame', { name: 'Recheck', role: 'Did an edit cause it?' }],
  ['answerer', { name: 'Answerer', role: 'Answers your question' }],
  ['rater', { name: 'Rater', role: 'Rates the final code' }],
])

/** Who makes a call, and what for. */
export const callerOf = ({ label, purpose }: Pick<CallState, 'label' | 'purpose'>): Caller =>
  CALLERS.get(label) ?? { name: reviewerName(label), role: purpose === 'review' ? 'Reviewer' : '' }
