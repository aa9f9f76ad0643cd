import { omit, sortBy, uniqBy } from 'es-toolkit'
import type { ReviewEvent } from './events'
import { fateOf } from './fate'
import { Angle, type Exchange, type Finding, type LookUp } from './finding'

export const onceEach = (lookUps: readonly LookUp[]) => uniqBy(lookUps, ({ kind, target }) => `${kind} ${target}`)

type FindingEvent = Exclude<Extract<ReviewEvent, { finding: string }>, { type: 'merged' }>

const withLastExchange = ({ conversation = [] }: Finding, ending: Partial<Exchange>) => ({
  conversation: conversation.map((exchange, at) =>
    at === conversation.length - 1 ? { ...exchange, ...ending } : exchange,
  ),
})

/** What an event about one finding changes in it. */
export function changeBy(event: FindingEvent, finding: Finding): Partial<Finding> {
  switch (event.type) {
    case 'seen-elsewhere':
      return { alsoIn: event.places }
    case 'consulted':
      return { consulted: onceEach([...(finding.consulted ?? []), ...event.lookUps]) }
    case 'restated': {
      const report = finding.reports.find(({ id }) => id === event.report)
      return report
        ? {
            ...omit(report, ['id', 'tier', 'consulted']),
            removed: report.removed,
            rule: report.rule,
            piece: report.piece,
          }
        : {}
    }
    case 'set-aside': {
      const isByUser = event.aside.kind === 'dismissed' && finding.standing.kind !== 'merged'
      const dismissedFrom = isByUser && fateOf(finding) !== 'dismissed' ? finding.standing : finding.dismissedFrom
      return { standing: { kind: 'aside', aside: event.aside }, dismissedFrom }
    }
    case 'verifying':
      return { standing: { kind: 'verifying', skeptics: event.skeptics } }
    case 'voted':
      return { votes: sortBy([...finding.votes, event.vote], [({ angle }) => Angle.options.indexOf(angle)]) }
    case 'verified': {
      const { verification } = event
      return {
        verified: verification,
        ...(verification.kind === 'refuted' && { restored: false, restoredFrom: undefined }),
        standing: { kind: verification.kind === 'refuted' ? 'dropped' : 'confirmed', verification },
        tier: event.tier ?? (verification.kind === 'downgraded' ? 'SUGGESTION' : finding.tier),
      }
    }
    case 'restored': {
      if (finding.dismissedFrom) return { standing: finding.dismissedFrom, dismissedFrom: undefined }
      const stood = finding.verified?.kind === 'refuted' ? null : finding.verified
      const verification = stood ?? { kind: finding.rule?.certain ? 'rule' : 'restored' }
      // Restoring forgets a dismissal, so the way back from that is to dismiss it again.
      const restoredFrom = fateOf(finding) === 'dismissed' ? undefined : finding.standing
      return { restored: !stood, restoredFrom, standing: { kind: 'confirmed', verification } }
    }
    case 'unrestored':
      return { restored: false, restoredFrom: undefined, standing: finding.restoredFrom ?? finding.standing }
    case 'proved':
      return { proof: event.proof }
    case 'votes-withdrawn':
      return { votes: [] }
    case 'asked':
      return { conversation: [...(finding.conversation ?? []), { question: event.question }] }
    case 'answered':
      return withLastExchange(finding, { answer: event.answer, edit: event.edit })
    case 'unanswered':
      return withLastExchange(finding, { failure: event.reason })
    case 'blamed':
      return { causedBy: event.edit }
    case 'edit-faulted':
      return { heldAgainst: { editFor: event.editFor, reason: event.reason } }
    case 'edit-rejected':
      return { rejections: [...finding.rejections, { gate: event.gate, reason: event.reason }] }
  }
}
