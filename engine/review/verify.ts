import type { Finding } from '../../shared/finding'
import { findingsThatAre } from '../../shared/state'
import { skepticQuestion } from '../prompts/verify'
import { together } from './asker'
import { applyDropRule, SKEPTICS } from './drop-rule'
import type { Run, View } from './run'

/** Stage 3: skeptics try to refute each finding, none seeing another's vote. */
export async function verify(run: Run, view: View): Promise<void> {
  await together(findingsThatAre(run.journal.state, 'merged').map((finding) => verifyFinding(run, view, finding)))
}

async function verifyFinding({ journal, asker }: Run, view: View, finding: Finding): Promise<void> {
  const angles = SKEPTICS[finding.tier]
  if (angles.length > 0) journal.emit({ type: 'verifying', finding: finding.id, skeptics: angles.length })

  const replies = await together(
    angles.map(async (angle) => {
      const reply = await asker.ask(view, skepticQuestion(finding, angle))
      if (reply.ok) journal.emit({ type: 'voted', finding: finding.id, vote: { angle, ...reply.answer } })
      return reply
    }),
  )
  const votes = replies.flatMap((reply) => (reply.ok ? reply.answer : []))
  const verification = applyDropRule(finding.tier, votes)
  if (verification.kind === 'unverified') verification.reason += ` ${replies.find((reply) => !reply.ok)?.failure}`
  journal.emit({ type: 'verified', finding: finding.id, verification })
}
