import { mapValues, pick, sortBy } from 'es-toolkit'
import { coverageOf } from '../../shared/coverage'
import { revisedText } from '../../shared/edit'
import { CrosscheckError } from '../../shared/errors'
import { type Finding, otherPlacesOf, type Report } from '../../shared/finding'
import type { ResultFinding, ResultPlace, ReviewResult } from '../../shared/result'
import {
  comparisonOf,
  editFor,
  elapsedMs,
  findingsThatAre,
  inReadingOrder,
  type PassState,
  type ReviewState,
  verificationOf,
} from '../../shared/state'
import { confidenceCondition, tallyOf } from '../../shared/tally'
import { placeOf } from '../../shared/words'
import { lineInGit } from '../workspace/changed-lines'
import { handoff } from './handoff'
import { patchOf } from './patch'

const SEVERITY = { BLOCKER: 'critical', SUGGESTION: 'major', NIT: 'minor' } as const

/** Null for a review that was refused or never began: that has no verdict. */
export function resultOf(state: ReviewState): ReviewResult | null {
  const { plan, verdict, rating, model, usage } = state
  if (!plan || !verdict || !rating) return null

  const { byFate, counted, tiers } = tallyOf(state)
  const findings = counted.map((finding) => resultFinding(state, finding))
  const withReason = (finding: Finding) => ({ ...resultFinding(state, finding), reason: reasonFor(finding) })
  const dropped = byFate.dropped.map(withReason)
  const [before, after] = [state.testRuns[0], state.testRuns.at(-1)]
  const [only, ...others] = plan.files

  return {
    verdict,
    mode: plan.mode,
    findings,
    systemic: [...counted.filter(({ alsoIn }) => alsoIn.length > 0), ...byFate.systemic].map(withReason),
    dropped,
    set_aside: [...byFate.aside, ...byFate.dismissed, ...byFate.caused].sort(inReadingOrder).map(withReason),
    comparison: sinceEarlier(state),
    summary: summaryOf(state),
    counts: {
      blockers: tiers.BLOCKER,
      suggestions: tiers.SUGGESTION,
      total: findings.length,
      refuted: dropped.length + findings.filter(({ verification }) => verification === 'downgraded').length,
      verify_failed: byFate.unverified.length,
    },
    code: only && others.length === 0 && !only.change && !only.adviceOnly ? revisedText(only, state.edits) : null,
    patch: patchOf(state),
    critique_history: state.passes.map((pass) => critiqueOf(state, pass)),
    confidence: rating.confidence,
    confidence_reason: rating.reason,
    confidence_condition: confidenceCondition(state),
    evidence: rating.evidence,
    escalate: rating.escalate,
    handoff: rating.confidence === 'high' ? null : handoff(state),
    assumed_intent: state.assumedIntent,
    incomplete: [...state.incomplete],
    caveats: [...state.caveats],
    skipped: plan.skipped,
    coverage: coverageOf(state),
    look_ups: sortBy(state.lookUps, ['agent', 'kind', 'target']),
    model: model && { name: model.name, backend: model.backend, caveats: model.caveats },
    fitness: state.modelCheck,
    tests: before && after ? { before, after } : null,
    usage: {
      prompt_tokens: usage.promptTokens,
      cached_tokens: usage.cachedTokens,
      output_tokens: usage.outputTokens,
      thought_tokens: state.thoughtTokens,
      calls: Object.keys(state.calls).length,
      seconds: elapsedMs(state, state.updatedAt) / 1000,
      seconds_to_verdict: (state.msToVerdict ?? 0) / 1000,
    },
  }
}

export function finishedResult(state: ReviewState): ReviewResult {
  const result = resultOf(state)
  if (!result) throw new CrosscheckError('usage', 'This review has no verdict, so there is no report to export.')
  return result
}

/** Why it is listed apart from the findings, or beside them as systemic. */
function reasonFor({ standing, votes, causedBy, alsoIn }: Finding): string {
  if (standing.kind === 'aside') return standing.aside.reason
  if (standing.kind === 'dropped') return votes.flatMap(({ real, reason }) => (real ? [] : reason)).join(' ')
  return causedBy
    ? 'An edit of this review caused it; the code as submitted does not have it.'
    : `Also in ${alsoIn.join(', ')}.`
}

function sinceEarlier(state: ReviewState): ReviewResult['comparison'] {
  const { compared, recall } = state
  if (!compared || !recall?.previous) return null
  const { added, stillThere, fixed, unchecked } = comparisonOf(state, compared)
  return { previous: recall.previous, new: [...added], still_there: stillThere, fixed, unchecked }
}

function placeInGit(
  { plan }: ReviewState,
  { file, lines }: Pick<Finding, 'file' | 'lines'>,
): Pick<Finding, 'file' | 'lines'> {
  const source = plan?.files.find(({ path }) => path === file)
  return { file, lines: lines && source ? mapValues(lines, (line) => lineInGit(source, line)) : lines }
}

function cellOf({ plan }: ReviewState, { file, lines }: Report): Pick<ResultPlace, 'cell' | 'cell_line'> {
  if (!lines) return {}
  const start = plan?.files.find(({ path }) => path === file)?.cells?.findLast(({ line }) => line <= lines.line)
  return start ? { cell: start.cell, cell_line: lines.line - start.line + 1 } : {}
}

function resultPlace(state: ReviewState, report: Report): ResultPlace {
  const { file, lines } = placeInGit(state, report)
  return { file, line: lines?.line ?? null, end_line: lines?.endLine ?? null, ...cellOf(state, report) }
}

function resultFinding(state: ReviewState, finding: Finding): ResultFinding {
  const { id, title, tier, agent, quote, description, suggestion, pass } = finding
  return {
    id,
    title,
    tier,
    agent,
    ...resultPlace(state, finding),
    other_places: otherPlacesOf(finding).map((report) => ({ ...resultPlace(state, report), title: report.title })),
    quote,
    removed: finding.removed ?? false,
    description,
    suggestion,
    verification: verificationOf(finding),
    fixed: editFor(state, finding) !== undefined,
    pass,
    rule: finding.reports.find(({ rule }) => rule)?.rule?.id ?? null,
    reports: finding.reports.map((report) => ({
      ...pick(report, ['agent', 'tier', 'file', 'title', 'description']),
      line: placeInGit(state, report).lines?.line ?? null,
    })),
    reproduction: finding.proof ?? null,
    conversation: [...(finding.conversation ?? [])],
    votes: [...finding.votes],
    consulted: finding.consulted ?? [],
    rejected_edits: [...finding.rejections],
  }
}

/** What each reviewer made of the code as submitted, unless it failed at some point. */
function summaryOf({ plan, passes, model }: ReviewState): Record<string, string> {
  const reviews = passes.flatMap((pass) => pass.reviews)
  return Object.fromEntries(
    (plan?.agents ?? []).map((reviewer) => {
      const own = reviews.filter(({ agent }) => agent === reviewer)
      const summary =
        (own.find(({ failed }) => failed) ?? own[0])?.summary ??
        (model ? 'Did not finish.' : 'Did not run: there was no model.')
      return [reviewer, summary.replace(/\s+/g, ' ')]
    }),
  )
}

function critiqueOf(state: ReviewState, { pass, reviews }: PassState): ReviewResult['critique_history'][number] {
  const issues = findingsThatAre(state, 'confirmed')
    .filter((finding) => finding.pass === pass)
    .map((finding) => ({
      severity: SEVERITY[finding.tier],
      location: placeOf(placeInGit(state, finding)),
      issue: `${finding.title}: ${finding.description}`,
      fix: finding.suggestion,
    }))
  const lines = [
    ...issues.map(({ severity, location, issue, fix }) => `[${severity}] ${location}: ${issue} Fix: ${fix}`),
    ...reviews.map(({ agent, summary }) => `${agent}: ${summary}`).sort(),
  ]
  return { pass, critique: lines.join('\n'), issues }
}
