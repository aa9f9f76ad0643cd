import { BellOff, Check, Copy, ExternalLink, EyeOff, type LucideIcon, RotateCcw, X } from 'lucide-react'
import type { Command } from '../../shared/api/desktop'
import { canUnrestore } from '../../shared/fate'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { TEAM_DISMISSALS } from '../../shared/team'
import { host } from '../app/host'
import { fileOf, whereIs } from '../finding/place'
import { anyEditFor, chooseEdit } from '../revision/edits'
import { takeAway } from './dependants'
import { carryOut, copy } from './receipt'

/** One table serves the buttons, the context menu, the menu bar and the keys. */
export interface FindingAction {
  readonly command: Command
  readonly label: string
  readonly key: string
  readonly icon: LucideIcon
  readonly enabled: boolean
  readonly run: () => unknown
}

async function restore(review: ReviewState, finding: Finding): Promise<boolean> {
  const call = host.restoreFinding({ review: review.id, finding: finding.id })
  const result = await call
  const isLeftOut = result.ok && result.value.length > 0
  const text = isLeftOut
    ? 'Restored, but not its edit, which needs one that you rejected.'
    : `Restored “${finding.title}”.`
  return carryOut(call, { text })
}

const unrestore = (review: ReviewState, finding: Finding) =>
  takeAway(review, host.unrestoreFinding({ review: review.id, finding: finding.id }), {
    text: `“${finding.title}” no longer counts.`,
    undo: () => restore(review, finding),
  })

export const dismiss = (review: ReviewState, finding: Finding, reason: string, team = false) =>
  takeAway(review, host.dismissFinding({ review: review.id, finding: finding.id, reason, team }), {
    text: `Dismissed “${finding.title}”.${team ? ` Commit the new file in ${TEAM_DISMISSALS} to share it.` : ''}`,
    undo: () => restore(review, finding),
  })

function asText(review: ReviewState, finding: Finding): string {
  const heading = `${finding.tier} ${whereIs(finding, fileOf(review, finding.file))}: ${finding.title}`
  return `${heading}\n${finding.description}\n${finding.suggestion && `Fix: ${finding.suggestion}\n`}`
}

export function actionsFor(review: ReviewState, finding: Finding, askWhy: () => void): FindingAction[] {
  const target = { review: review.id, finding: finding.id }
  const { standing } = finding
  const hasEnded = review.ending !== null
  const isDismissed = standing.kind === 'aside' && standing.aside.kind === 'dismissed'
  const isRestored = canUnrestore(finding)
  const rule = finding.reports.find((report) => report.rule)?.rule
  const edit = anyEditFor(review, finding)
  const isAccepted = edit !== undefined && review.edits.includes(edit)
  return [
    {
      command: 'accept-edit',
      label: 'Accept edit',
      key: 'a',
      icon: Check,
      enabled: hasEnded && edit !== undefined && !isAccepted,
      run: () => edit && chooseEdit(review, edit, true),
    },
    {
      command: 'reject-edit',
      label: 'Reject edit',
      key: 'x',
      icon: X,
      enabled: hasEnded && isAccepted,
      run: () => edit && chooseEdit(review, edit, false),
    },
    {
      command: 'dismiss-finding',
      label: 'Dismiss…',
      key: 'd',
      icon: EyeOff,
      enabled: hasEnded && !isDismissed && standing.kind !== 'dropped',
      run: askWhy,
    },
    {
      command: 'mute-rule',
      label: 'Mute rule',
      key: 'm',
      icon: BellOff,
      enabled: hasEnded && rule !== undefined && standing.kind === 'confirmed',
      run: () =>
        takeAway(review, host.muteRule(target), {
          text: `Muted ${rule?.id} for this project.`,
          undo: () => restore(review, finding),
        }),
    },
    {
      command: 'restore-finding',
      label: isRestored ? 'Undo restore' : 'Restore',
      key: 'r',
      icon: RotateCcw,
      enabled: hasEnded && (isRestored || standing.kind === 'aside' || standing.kind === 'dropped'),
      run: () => (isRestored ? unrestore : restore)(review, finding),
    },
    {
      command: 'copy-finding',
      label: 'Copy',
      key: 'c',
      icon: Copy,
      enabled: true,
      run: () => copy(asText(review, finding), 'the finding'),
    },
    {
      command: 'open-finding',
      label: 'Open in editor',
      key: 'o',
      icon: ExternalLink,
      enabled: fileOf(review, finding.file)?.disk !== undefined,
      run: () => carryOut(host.openFinding(target)),
    },
  ]
}
