import { CrosscheckError } from '../../shared/errors'
import type { EventBody } from '../../shared/events'
import { fateOf } from '../../shared/fate'
import { byTier, type Finding } from '../../shared/finding'
import { findingsThatAre, type ReviewState } from '../../shared/state'
import { isReportedAs } from './compare'
import { isSameProblem } from './same-problem'

const isRepeat = ({ standing }: Finding) => standing.kind === 'aside' && standing.aside.kind === 'repeat'

/** A problem counts once: to restore a repeat is to restore what it repeats, and one that stands already is refused. */
export function findingToRestore(state: ReviewState, finding: Finding): Finding {
  if (finding.dismissedFrom) return finding
  const others = findingsThatAre(state, 'confirmed', 'dropped', 'aside').filter(
    ({ pass, file, reports }) =>
      pass !== finding.pass &&
      file === finding.file &&
      reports.some((one) => finding.reports.some((other) => isSameProblem(one, other))),
  )
  const listed = others.find(({ standing }) => standing.kind === 'confirmed')
  if (listed) {
    throw new CrosscheckError('usage', `This is the same problem as “${listed.title}”, which is listed already.`)
  }
  const original = isRepeat(finding) && others.find(({ pass }) => pass < finding.pass)
  return original ? findingToRestore(state, original) : finding
}

/** What the user restored in the earlier review stays restored, while its code is there and it is no graver. */
export function restoredAgain(state: ReviewState): EventBody[] {
  const standing = findingsThatAre(state, 'confirmed')
  const putAway = findingsThatAre(state, 'dropped', 'aside').filter((finding) => fateOf(finding) !== 'dismissed')
  const ids = (state.recall?.findings ?? []).flatMap((old) => {
    if (!old.isRestored || old.code === 'changed' || old.code === 'absent') return []
    if (standing.some((now) => isReportedAs(old, now))) return []
    return putAway.find((now) => byTier(now, old.report) >= 0 && isReportedAs(old, now))?.id ?? []
  })
  return [...new Set(ids)].map((finding) => ({ type: 'restored', finding }))
}
