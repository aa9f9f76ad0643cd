import { describeCoverage, describeOtherPlaces, placeInResult } from '../engine/export/places'
import { confidenceHeading, describeVerification } from '../engine/export/words'
import { inline } from '../shared/markdown'
import { describeProof } from '../shared/proof'
import { describeComparison } from '../shared/recall'
import type { ResultFinding, ReviewResult } from '../shared/result'
import { count, describeLookUps, oneLine } from '../shared/words'
import { wrapped } from './say'
import { type Paint, printable } from './terminal'

const TIER_COLOUR = { BLOCKER: 'red', SUGGESTION: 'yellow', NIT: 'gray' } as const
const VERDICT_COLOUR = {
  'CHANGES REQUESTED': 'red',
  INCOMPLETE: 'yellow',
  'APPROVED WITH SUGGESTIONS': 'green',
  APPROVED: 'green',
} as const
const PATCH_COLOUR = { '+': 'green', '-': 'red', '@': 'cyan' } as const

interface Look {
  readonly paint: Paint
  readonly columns: number | undefined
}

const prose = (text: string, { columns }: Look, margin = '  ') => wrapped(text, columns, margin)

const quoted = (code: string, margin: string) => printable(code).replace(/^/gm, margin)

export function describeFinding(
  finding: ResultFinding,
  number: number,
  look: Look,
  since: ReviewResult['comparison'] = null,
): string {
  const { paint } = look
  const { tier, title, line, quote, removed, description, suggestion, verification, votes, fixed, reports, rule } =
    finding
  const { reproduction } = finding
  const agreed = votes.filter(({ real, trivial }) => real || trivial).length
  const trivial = votes.filter(({ trivial }) => trivial).length
  // A rule's id starts with its analyser's name.
  const sources = new Set(reports.map(({ agent }) => (rule?.startsWith(`${agent}/`) ? rule : agent)))
  const facts = [
    since && (since.new.includes(finding.id) ? 'new' : 'still there'),
    removed && 'removed by the change',
    `from ${[...sources].join(', ')}`,
    describeVerification(verification),
    votes.length > 0 &&
      `${agreed} of ${count(votes.length, 'skeptic')} found it real${trivial ? `, ${trivial} of them trivial` : ''}`,
    fixed && 'fixed in the patch',
    `finding ${number}`,
  ]
  const lastRejection = !fixed && finding.rejected_edits.at(-1)
  return [
    `${paint(['bold', TIER_COLOUR[tier]], tier)} ${paint('bold', inline(title))}`,
    `  ${paint('cyan', oneLine(placeInResult(finding)))}  ${paint('gray', facts.filter(Boolean).join(' · '))}`,
    (line !== null || removed) && quoted(quote, removed ? '  - ' : '  │ '),
    prose(description, look),
    describeOtherPlaces(finding) && prose(describeOtherPlaces(finding), look),
    reproduction && prose(describeProof(reproduction, fixed), look),
    reproduction?.outcome === 'reproduced' &&
      quoted(`${reproduction.program?.text}\n${reproduction.before?.output}`, '  ┆ '),
    suggestion && prose(`Fix: ${suggestion}`, look),
    finding.consulted.length > 0 && prose(`Asked to see: ${describeLookUps(finding.consulted)}`, look),
    ...finding.conversation.flatMap(({ question, answer, failure }) => [
      prose(`You asked: ${question}`, look),
      prose(answer ?? failure ?? '', look, '    '),
    ]),
    lastRejection && prose(`No edit: ${lastRejection.reason}`, look),
  ]
    .filter(Boolean)
    .join('\n')
}

const colouredPatch = (patch: string, paint: Paint) =>
  printable(patch)
    .trimEnd()
    .replace(/^([-+@]).*/gm, (line, sign: keyof typeof PATCH_COLOUR) => paint(PATCH_COLOUR[sign], line))

const describeUsage = ({ model, usage, coverage }: ReviewResult) =>
  [
    ...(model
      ? [
          model.name,
          `${count(usage.prompt_tokens, 'prompt token')} (${usage.cached_tokens.toLocaleString('en-US')} reused)`,
          count(usage.output_tokens, 'output token'),
        ]
      : ['Analysers alone', count(coverage.length, 'file')]),
    `${usage.seconds.toFixed(1)} s`,
  ].join(' · ')

const named = ({ file, title }: { file: string; title: string }) => `${oneLine(file)}  ${title}`

/** The verdict comes last, since the end is what stays on the screen. */
export function textReport(result: ReviewResult, paint: Paint, columns?: number): string {
  const { verdict, counts, model, comparison } = result
  const look = { paint, columns }
  const section = (title: string, items: readonly string[]) =>
    items.length > 0 && [paint('bold', title), ...items.map((item) => prose(inline(item), look))].join('\n')
  const withReasons = (title: string, findings: ReviewResult['dropped']) =>
    findings.length > 0 &&
    [
      paint('bold', title),
      ...findings.flatMap((finding) => [
        prose(`${placeInResult(finding)}  ${inline(finding.title)}`, look),
        prose(finding.reason, look, '    '),
      ]),
    ].join('\n')

  const parts = [
    result.assumed_intent && prose(`No task was given, so the review assumed: ${result.assumed_intent}`, look, ''),
    ...result.findings.map((finding, index) => describeFinding(finding, index + 1, look, comparison)),
    section('Fixed since the last review', comparison?.fixed.map(named) ?? []),
    section('Not checked again', comparison?.unchecked.map(named) ?? []),
    withReasons('Systemic', result.systemic),
    withReasons('Dropped by the skeptics', result.dropped),
    withReasons('Set aside', result.set_aside),
    section('Reviewers', model ? Object.entries(result.summary).map(([agent, summary]) => `${agent}: ${summary}`) : []),
    section(
      'Skipped',
      result.skipped.map(({ path, reason }) => `${oneLine(path)}  ${reason}`),
    ),
    section('Coverage', model ? describeCoverage(result) : []),
    result.patch && `${paint('bold', 'Patch')}\n${colouredPatch(result.patch, paint)}`,
    section(confidenceHeading(result), [
      result.confidence_reason,
      ...result.evidence,
      ...result.caveats,
      ...(model?.caveats ?? []),
      ...(result.escalate ? ['This needs a stronger reviewer.'] : []),
      ...(result.handoff ? ['To hand it to another agent, run again with --format handoff.'] : []),
    ]),
    [
      `${paint(['bold', VERDICT_COLOUR[verdict]], verdict)}  ${count(counts.blockers, 'blocker')}, ${count(counts.suggestions, 'suggestion')}`,
      ...(comparison
        ? [
            prose(
              describeComparison({ ...comparison, added: comparison.new, stillThere: comparison.still_there }),
              look,
            ),
          ]
        : []),
      ...result.incomplete.map((reason) => prose(inline(reason), look)),
      paint('gray', prose(describeUsage(result), look)),
    ].join('\n'),
  ]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}
