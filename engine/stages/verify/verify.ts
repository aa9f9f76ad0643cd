import { partition, sortBy, sumBy } from 'es-toolkit'
import { together } from '../../../platform/together'
import { type Angle, byTier, type Finding, isMisquoted, type Verification, type Vote } from '../../../shared/finding'
import type { Journal } from '../../../shared/journal'
import { findingsThatAre } from '../../../shared/state'
import { THOUGHT_SHARES, type ThoughtBudget } from '../../inference/thought-budget'
import { investigate } from '../material/investigate'
import type { View, Views } from '../material/view'
import { nitAside } from '../reduce/reduce'
import { type AskingRun, isTrusted, type Run } from '../run'
import { applyDropRule, isSettled, SKEPTICS } from './drop-rule'
import { accountsOf, type SkepticAnswer, skepticQuestion } from './prompt'

/** Stage 3: skeptics try to refute each finding, none seeing another's vote. */
export async function verify(run: Run, views: Views, onSettled?: (finding: string) => void): Promise<void> {
  const findings = views.byPiece(findingsThatAre(run.journal.state, 'merged'))
  const usualVotes = ({ tier }: Finding) => Math.max(0, SKEPTICS[tier].length - 1)
  const portion = run.thought.divide(THOUGHT_SHARES.skeptics, sumBy(findings, usualVotes))
  await together(
    partition(findings, ({ tier }) => tier === 'BLOCKER')
      .flat()
      .map(async (finding) => {
        await verifyOne(run, views.showing(finding), finding, portion(usualVotes(finding)))
        onSettled?.(finding.id)
      }),
  )
}

export async function verifyOne(run: Run, view: View, finding: Finding, thought: ThoughtBudget): Promise<void> {
  const verification = await verificationFor(run, view, finding, thought)
  const isTrivial =
    verification.kind === 'refuted' && run.journal.state.findings[finding.id]?.votes.some(({ trivial }) => trivial)
  if (isTrivial && !finding.reports.some(({ rule }) => rule?.certain)) makeNit(run.journal, finding)
  else settle(run.journal, finding, verification)
}

function verificationFor(
  run: Run,
  view: View,
  finding: Finding,
  thought: ThoughtBudget,
): Verification | Promise<Verification> {
  if (finding.rule?.certain) return { kind: 'rule' }
  if (isMisquoted(finding) && finding.tier !== 'NIT')
    return { kind: 'unverified', reason: 'What it quotes is not in the code.' }
  if (isTrusted(run)) return hearSkeptics(run, view, finding, thought)
  if (finding.rule && finding.tier === 'NIT') return { kind: 'none' }
  return { kind: 'unverified', reason: 'No fit model could vote on it.' }
}

/** All but the last skeptic are asked at once, since fewer can never settle it. Below `deep`, the last only if needed. */
async function hearSkeptics(
  run: AskingRun,
  view: View,
  { id, tier }: Finding,
  thought: ThoughtBudget,
): Promise<Verification> {
  const { journal, request } = run
  const angles = SKEPTICS[tier]
  const votes: Vote[] = []
  let failure: string | undefined
  for (const round of request.effort === 'deep' ? [angles] : [angles.slice(0, -1), angles.slice(-1)]) {
    const [finding, unasked] = [journal.state.findings[id], angles.length - angles.indexOf(round[0] ?? 'misread')]
    if (!finding || round.length === 0 || isSettled(tier, votes, unasked)) break
    journal.emit({ type: 'verifying', finding: id, skeptics: angles.length - unasked + round.length })
    const portion = thought.divide(1, round.length)
    const outcomes = await together(
      round.map(async (angle) => {
        const outcome = await investigate(
          run,
          view,
          { ...skepticQuestion(finding, angle), thought: portion() },
          { about: finding },
        )
        if (!outcome.ok) return outcome
        const vote = voteOf(outcome.answer, angle, finding)
        votes.push(vote)
        journal.emit({ type: 'voted', finding: id, vote })
        return outcome
      }),
    )
    const lookUps = outcomes.flatMap(({ consulted }) => consulted)
    if (lookUps.length > 0) journal.emit({ type: 'consulted', finding: id, lookUps })
    failure ??= outcomes.find((outcome) => !outcome.ok)?.failure.message
  }
  const verification = applyDropRule(tier, votes)
  // What is shown as upheld must be what a skeptic upheld.
  const upheld = sortBy(
    votes.filter(({ real }) => real),
    ['angle'],
  ).map(({ account }) => account)
  if (upheld[0] && upheld.every(Boolean)) journal.emit({ type: 'restated', finding: id, report: upheld[0] })
  if (verification.kind === 'unverified') verification.reason += ` ${failure}`
  return verification
}

function voteOf(
  { reason, real, trivial, account = 1, confidence }: SkepticAnswer,
  angle: Angle,
  finding: Finding,
): Vote {
  const cast = { angle, reason, confidence }
  if (!real) return { ...cast, real: false }
  if (trivial) return { ...cast, real: false, trivial }
  return { ...cast, real, ...(account > 1 && { account: accountsOf(finding)[account - 1]?.id }) }
}

/** For a finding that would be dropped, but that some skeptic found true. */
function makeNit(journal: Journal, finding: Finding): void {
  journal.emit({ type: 'verified', finding: finding.id, verification: { kind: 'downgraded' }, tier: 'NIT' })
  const aside = nitAside(journal.state)
  if (aside) journal.emit({ type: 'set-aside', finding: finding.id, aside })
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
