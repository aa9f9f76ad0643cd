import { describeCoverage, placeInResult } from '../engine/export/places'
import type { ResultFinding, ReviewResult } from '../shared/result'
import { count } from '../shared/words'
import { type Paint, printable } from './terminal'

const TIER_COLOUR = { BLOCKER: 'red', SUGGESTION: 'yellow', NIT: 'gray' } as const
const VERDICT_COLOUR = {
  'CHANGES REQUESTED': 'red',
  INCOMPLETE: 'yellow',
  'APPROVED WITH SUGGESTIONS': 'green',
  APPROVED: 'green',
} as const

const indented = (text: string, margin = '  ') => printable(text).replace(/^/gm, margin)

function describeFinding(finding: ResultFinding, paint: Paint): string {
  const { tier, title, line, quote, description, suggestion, verification, votes, fixed } = finding
  const agreed = votes.filter(({ real }) => real).length
  const facts = [
    `from ${[...new Set(finding.reports.map(({ agent }) => agent))].join(', ')}`,
    finding.rule,
    verification !== 'none' && (verification === 'rule' ? 'certain' : verification),
    votes.length > 0 && `${agreed} of ${count(votes.length, 'skeptic')} found it real`,
    fixed ? 'fixed in the patch' : 'not fixed',
  ]
  const lastRejection = !fixed && finding.rejected_edits.at(-1)
  return [
    `${paint(['bold', TIER_COLOUR[tier]], tier)} ${paint('bold', title)}`,
    `  ${paint('cyan', placeInResult(finding))}  ${paint('gray', facts.filter(Boolean).join(' · '))}`,
    line !== null && indented(quote, '  │ '),
    indented(description),
    suggestion && indented(`Fix: ${suggestion}`),
    lastRejection && indented(`No edit: ${lastRejection.reason}`),
  ]
    .filter(Boolean)
    .join('\n')
}

export function textReport(result: ReviewResult, paint: Paint): string {
  const { verdict, counts, usage } = result
  const section = (title: string, items: readonly string[]) =>
    items.length > 0 && [paint('bold', title), ...items.map((item) => indented(item))].join('\n')
  const withReasons = (findings: ReviewResult['dropped']) =>
    findings.map((finding) => `${placeInResult(finding)}  ${finding.title}\n  ${finding.reason}`)

  const parts = [
    result.assumed_intent && printable(`No task was given, so the review assumed: ${result.assumed_intent}`),
    ...result.findings.map((finding) => describeFinding(finding, paint)),
    section('Systemic', withReasons(result.systemic)),
    section('Dropped by the skeptics', withReasons(result.dropped)),
    section('Set aside', withReasons(result.set_aside)),
    section(
      'Reviewers',
      Object.entries(result.model ? result.summary : {}).map(([agent, summary]) => `${agent}: ${summary}`),
    ),
    section(
      'Skipped',
      result.skipped.map(({ path, reason }) => `${path}  ${reason}`),
    ),
    section('Coverage', describeCoverage(result)),
    result.patch && `${paint('bold', 'Patch')}\n${printable(result.patch).trimEnd()}`,
    `${paint(['bold', VERDICT_COLOUR[verdict]], verdict)}  ${count(counts.blockers, 'blocker')}, ${count(counts.suggestions, 'suggestion')}`,
    section('Incomplete', result.incomplete),
    section(`Confidence: ${result.confidence}`, [
      result.confidence_reason,
      ...result.evidence,
      ...(result.model?.caveats ?? []),
    ]),
    result.handoff &&
      `${result.escalate ? 'This needs a stronger reviewer. ' : ''}To hand it to another agent, run again with --format handoff.`,
    paint(
      'gray',
      `${result.model?.name ?? 'No model'} · ${count(usage.prompt_tokens, 'prompt token')} (${usage.cached_tokens.toLocaleString('en-US')} reused) · ${count(usage.output_tokens, 'output token')} · ${usage.seconds.toFixed(1)} s`,
    ),
  ]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}
