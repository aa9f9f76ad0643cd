import { create } from 'zustand'
import { type Finding, isReproduced } from '../../shared/finding'
import { editFor, type ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { carryOut, showReceipt } from '../triage/receipt'

/** Outside any component, since a proof goes on while the user looks at other findings. */
const useProving = create<Readonly<Record<string, boolean>>>(() => ({}))

const keyOf = (review: ReviewState, finding: Finding) => `${review.id} ${finding.id}`

export const useIsProving = (review: ReviewState, finding: Finding): boolean =>
  useProving((proving) => proving[keyOf(review, finding)] ?? false)

/** A reproduced finding has nothing left to prove, unless a stop came before its fix was tried. */
export function canProve(review: ReviewState, finding: Finding): boolean {
  const { standing, proof } = finding
  if (!review.ending || standing.kind !== 'confirmed') return false
  return !isReproduced(finding) || (!proof?.after && editFor(review, finding) !== undefined)
}

export async function prove(review: ReviewState, finding: Finding): Promise<void> {
  const key = keyOf(review, finding)
  if (useProving.getState()[key]) return
  useProving.setState({ [key]: true })
  await carryOut(host.proveFinding({ review: review.id, finding: finding.id }))
  useProving.setState({ [key]: false })
}

export async function saveAsTest(review: ReviewState, finding: Finding): Promise<void> {
  const name = await ask(host.saveReproduction({ review: review.id, finding: finding.id }))
  if (name) showReceipt({ text: `Saved ${name}.` })
}
