// What the Dock and a notification say about work in hand, as plain functions. `dock.ts` attaches them to Electron.

import { sumBy } from 'es-toolkit'
import type { WatchedCommit } from '../shared/api/watching'
import { type EventBody, Stage } from '../shared/events'
import { isOutOfTime } from '../shared/history'
import type { LibraryState } from '../shared/library'
import { confirmedFindings, type ReviewState } from '../shared/state'
import { count } from '../shared/words'

export const NO_PROGRESS = -1
/** A bar at zero would look like no bar. */
const JUST_BEGUN = 0.02

/** The events that the Dock shows at once. */
export const MILESTONES = new Set<EventBody['type']>(['started', 'resumed', 'queue', 'pause', 'stage', 'ended'])

/** The share of the stages that are over. A running stage counts by its finished calls. */
export function reviewProgress({ request, passes, calls }: ReviewState): number {
  const stages = passes.flatMap((pass) => Object.values(pass.stages))
  const over = stages.filter((status) => status !== 'running').length
  const all = Object.values(calls)
  const latest = all.at(-1)
  const current = all.filter(({ pass, purpose }) => pass === latest?.pass && purpose === latest.purpose)
  const finished = current.filter(({ status }) => status === 'done' || status === 'failed').length
  const part = over < stages.length ? finished / (current.length + 1) : 0
  return Math.min(1, (over + part) / ((request?.passes ?? 1) * Stage.options.length))
}

/** Null when nothing is downloading. */
export function downloadProgress({ models }: Pick<LibraryState, 'models'>): number | null {
  const downloads = models.flatMap(({ presence }) => (presence.kind === 'downloading' ? presence.progress : []))
  if (!downloads.length) return null
  const total = sumBy(downloads, ({ totalBytes }) => totalBytes)
  return total ? sumBy(downloads, ({ receivedBytes }) => receivedBytes) / total : 0
}

/** Reviews come first: they end sooner. One that has not begun may be waiting for the download. */
export function dockProgress(reviews: readonly number[], download: number | null): number {
  if (!reviews.length && download === null) return NO_PROGRESS
  return Math.max(JUST_BEGUN, Math.max(0, ...reviews) || (download ?? 0))
}

/** It may be read on a locked screen, so it holds no code, no file's name and no words of the model's. */
export function notificationFor(review: ReviewState): { title: string; body: string } | null {
  const { ending, verdict, incomplete } = review
  if (ending?.kind === 'failed') return { title: 'Review failed', body: 'Open Crosscheck to see why.' }
  if (ending?.kind !== 'done' && !isOutOfTime(ending)) return null
  const findings = confirmedFindings(review)
  const counts = (['BLOCKER', 'SUGGESTION', 'NIT'] as const).flatMap((tier) => {
    const amount = findings.filter((finding) => finding.tier === tier).length
    return amount ? count(amount, tier.toLowerCase()) : []
  })
  return {
    title: `Review ${isOutOfTime(ending) ? 'ran out of time' : 'finished'}${verdict ? `: ${verdict.toLowerCase()}` : ''}`,
    body: `${counts.join(', ') || 'No confirmed findings'}.${incomplete.length ? ' Not everything was checked.' : ''}`,
  }
}

/** Only a blocker is worth an interruption. Like a review's, it is fit for a locked screen. */
export function notificationForCommit({ id, open }: WatchedCommit): { title: string; body: string } | null {
  const blockers = open.filter(({ tier }) => tier === 'BLOCKER').length
  if (blockers === 0) return null
  return {
    title: `${count(blockers, 'blocker')} in commit ${id.slice(0, 7)}`,
    body: 'Open Crosscheck to see the review.',
  }
}
