import { byTier } from '../../../shared/finding'
import { findingsThatAre } from '../../../shared/state'
import { isReportedAs } from '../../triage/compare'
import type { Run } from '../run'

/** A reviewer's silence mends nothing: what the earlier review found in code that is still there goes to the skeptics again. */
export function carryOver({ journal }: Run): void {
  const found = findingsThatAre(journal.state, 'found')
  for (const [index, old] of (journal.state.recall?.findings ?? []).entries()) {
    if (!old.isCarried || found.some((now) => byTier(now, old.report) <= 0 && isReportedAs(old, now))) continue
    journal.emit({ type: 'found', report: { ...old.report, id: `1-earlier-${index + 1}`, pass: 1 } })
  }
}
