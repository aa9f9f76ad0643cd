import { partition } from 'es-toolkit'
import { byTier, type Finding, type Verification, Vote } from '../../shared/finding'
import { findingsThatAre } from '../../shared/state'
import type { Journal } from '../journal'
import { skepticQuestion } from '../prompts/verify'
import { together } from './asker'
import { applyDropRule, SKEPTICS } from './drop-rule'
import { askWithLookUps } from './look-up'
import { type AskingRun, isTrusted, type Run } from './run'
import { byPiece, type View, type Views, viewFor } from './view'

/** Stage 3: skeptics try to refute each finding, none seeing another's vote. */
export async function verify(run: Run, views: Views, onSettled?: (finding: string) => void): Promise<void> {
  // Asked once: reading the state between one finding's events and the next's would fold it each time.
  const trusted = isTrusted(run) ? run : null
  const findings = byPiece(findingsThatAre(run.journal.state, 'merged'), views)
  await together(
    partition(findings, ({ tier }) => tier === 'BLOCKER')
      .flat()
      .map(async (finding) => {
        settle(run.journal, finding, await verificationFor(trusted, viewFor(finding, views), finding))
        onSettled?.(finding.id)
      }),
  )
}

function verificationFor(
  trusted: AskingRun | null,
  view: View,
  finding: Finding,
): Verification | Promise<Verification> {
  if (finding.rule?.certain) return { kind: 'rule' }
  if (trusted) return hearSkeptics(trusted, view, finding)
  if (finding.rule && finding.tier === 'NIT') return { kind: 'none' }
  return { kind: 'unverified', reason: 'No fit model could vote on it.' }
}

async function hearSkeptics(run: AskingRun, view: View, finding: Finding): Promise<Verification> {
  const { journal, asker } = run
  const angles = SKEPTICS[finding.tier]
  if (angles.length > 0) journal.emit({ type: 'verifying', finding: finding.id, skeptics: angles.length })

  const replies = await together(
    angles.map(async (angle) => {
      const reply = await askWithLookUps(run, skepticQuestion(finding, angle), (question) => asker.ask(view, question))
      if (reply.ok) journal.emit({ type: 'voted', finding: finding.id, vote: Vote.parse({ angle, ...reply.answer }) })
      return reply
    }),
  )
  const votes = replies.flatMap((reply) => (reply.ok ? reply.answer : []))
  const verification = applyDropRule(finding.tier, votes)
  if (verification.kind === 'unverified') verification.reason += ` ${replies.find((reply) => !reply.ok)?.failure}`
  return verification
}

/** What a rule is certain of stands at the rule's tier, even when a graver report merged with it is overturned. */
export function settle(journal: Journal, finding: Finding, verification: Verification): void {
  const [certain] = finding.reports.filter(({ rule }) => rule?.certain).sort(byTier)
  const isOverturned =
    verification.kind === 'refuted' || (verification.kind === 'downgraded' && certain?.tier !== 'NIT')
  const fallsBack = certain && (isOverturned || certain.tier === finding.tier)
  const outcome = fallsBack ? { verification: { kind: 'rule' } as const, tier: certain.tier } : { verification }
  journal.emit({ type: 'verified', finding: finding.id, ...outcome })
}
