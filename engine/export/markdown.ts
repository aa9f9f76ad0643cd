import { bullets, fenced, paragraphs } from '../../shared/markdown'
import type { ResultFinding, ReviewResult } from '../../shared/result'
import { count, describeLookUps } from '../../shared/words'
import { describeCoverage, describeOtherPlaces, placeInResult } from './places'
import { printable } from './printable'
import { reproductionOf } from './reproduction'
import { confidenceHeading, describeVerification } from './words'

/** Code spans, and what a renderer would turn into a link or a mention even when escaped. */
const VERBATIM = /((?:`[^`]+`|[\w.+-]{0,64}(?::\/\/|www\.|@)[^\s`]*)+)/i

/** Anyone's words as one line of Markdown that shows them and does nothing else. */
const plain = (words: string): string =>
  printable(words)
    .replace(/\s+/g, ' ')
    .trim()
    .split(VERBATIM)
    .map((part, index) => (index % 2 ? `\`${part.replaceAll('`', '')}\`` : part.replace(/[\\`*_~[\]<>&|#$!]/g, '\\$&')))
    .join('')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2')

const block = (code: string, label = '') => fenced(printable(code), label)

const section = (title: string, items: readonly string[]) =>
  items.length > 0 && `## ${title}\n\n${bullets(items.map(plain))}`

function describeFinding(finding: ResultFinding): string {
  const { tier, title, line, quote, removed, description, suggestion, verification, votes, fixed } = finding
  const facts = [
    placeInResult(finding),
    removed && 'removed by the change',
    `from ${[...new Set(finding.reports.map(({ agent }) => agent))].join(', ')}`,
    finding.rule,
    describeVerification(verification),
    fixed ? 'fixed in the patch' : 'not fixed',
  ]
  return paragraphs(
    `### ${tier}: ${plain(title)}`,
    plain(facts.filter(Boolean).join(' · ')),
    (line !== null || removed) && block(quote),
    plain(description),
    plain(describeOtherPlaces(finding)),
    reproductionOf(finding.reproduction, fixed, plain),
    suggestion && `**Fix:** ${plain(suggestion)}`,
    finding.consulted.length > 0 && plain(`Asked to see: ${describeLookUps(finding.consulted)}`),
    bullets(
      votes.map(({ real, trivial, confidence, reason }) =>
        plain(
          `A skeptic found it ${trivial ? 'real but trivial' : real ? 'real' : 'not real'}, with ${confidence} confidence: ${reason}`,
        ),
      ),
    ),
  )
}

/** A report for a pull request or a ticket. */
export function markdownOf(result: ReviewResult): string {
  const { verdict, counts, findings, model } = result
  const withReasons = (list: ReviewResult['dropped']) =>
    list.map((finding) => `${placeInResult(finding)}: ${finding.title} (${finding.reason})`)
  return `${paragraphs(
    `# Crosscheck: ${verdict}`,
    `${count(counts.blockers, 'blocker')}, ${count(counts.suggestions, 'suggestion')} · ${plain(result.mode)} · ${plain(model?.name ?? 'no model')}`,
    section('Incomplete', result.incomplete),
    result.assumed_intent && `No task was given, so the review assumed: ${plain(result.assumed_intent)}`,
    findings.length > 0 && '## Findings',
    ...findings.map(describeFinding),
    section('Systemic', withReasons(result.systemic)),
    section('Dropped by the skeptics', withReasons(result.dropped)),
    section('Set aside', withReasons(result.set_aside)),
    section(
      'Reviewers',
      Object.entries(result.summary).map(([agent, summary]) => `${agent}: ${summary}`),
    ),
    section('Coverage', describeCoverage(result)),
    section(
      'Skipped',
      result.skipped.map(({ path, reason }) => `${path}: ${reason}`),
    ),
    result.patch && `## Patch\n\n${block(result.patch, 'diff')}`,
    section(confidenceHeading(result), [
      result.confidence_reason,
      ...result.evidence,
      ...result.caveats,
      ...(model?.caveats ?? []),
    ]),
  )}\n`
}
