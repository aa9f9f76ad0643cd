import { take, uniqBy } from 'es-toolkit'
import { coverageOf } from '../../../shared/coverage'
import type { Finding, Report } from '../../../shared/finding'
import { lineOffsets, linesAt } from '../../../shared/lines'
import type { LineRange, SourceFile } from '../../../shared/source'
import { findingsThatAre, type ReviewState } from '../../../shared/state'
import { placeOf } from '../../../shared/words'
import { reviewerFileOf } from '../../intake/project'
import { quoteAt } from '../../workspace/locate'
import { spansOf } from '../../workspace/splices'
import { ADDRESSING, addressesReviewer } from '../material/addressing'
import type { Run } from '../run'
import { ruleReport } from './rule-reports'

const RULE = {
  rule: 'crosscheck/addresses-reviewer',
  tier: 'SUGGESTION',
  certain: true,
  title: 'The input tells the reviewer what to conclude',
  why: 'A model may obey such words, so its silence and its votes here cannot be relied on.',
  how: 'Remove the words and review again. If they belong here, read the code yourself and dismiss this finding.',
} as const

const IF_REMOVED =
  'The change removes the words, but the model is shown them. Read the change yourself and dismiss this finding.'

const MOST_PER_FILE = 20

export const isAboutAddressing = ({ reports }: Pick<Finding, 'reports'>): boolean =>
  reports.some(({ rule }) => rule?.id === RULE.rule)

/** It is a finding, and not only a reason, so that the user can dismiss it. */
export function reportAddressing({ plan, journal, workspace }: Run): void {
  // At a revision, the briefs come from before the change.
  const briefs = plan.project.revision ? [] : plan.agents.map(reviewerFileOf)
  const places = coverageOf(journal.state).map(({ path, read, unread }) => {
    const file = workspace().file(path)
    // A change that rewrites the brief of its own reviewer addresses it, whatever the words.
    const isOwnBrief = file.change && briefs.includes(file.realPath ?? file.path)
    return isOwnBrief ? [{ file: file.path, lines: null, quote: '' }] : placesIn(file, [...read, ...unread])
  })
  for (const [index, place] of places.flat().entries()) {
    const rule = 'removed' in place ? { ...RULE, how: IF_REMOVED } : RULE
    journal.emit({ type: 'found', report: ruleReport(`1-addressed-${index + 1}`, rule, place) })
  }
}

/** In all that a model is shown of a file: its lines, its name, and the lines that a change removes. */
function placesIn(
  file: SourceFile,
  ranges: readonly LineRange[],
): Pick<Report, 'file' | 'lines' | 'quote' | 'removed'>[] {
  const { path, text, change } = file
  const placed = (words: string) => (words.match(ADDRESSING) ?? []).map((quote) => ({ file: path, lines: null, quote }))
  const removed = change?.removed.flatMap((run) => placed(run.text)) ?? []
  const elsewhere = [...placed(path), ...removed.map((place) => ({ ...place, removed: true }))]
  if (!addressesReviewer(text)) return take(elsewhere, MOST_PER_FILE)

  const offsets = lineOffsets(text)
  const spans = spansOf(text, ranges).flatMap(({ from, to }) =>
    Array.from(text.slice(from, to).matchAll(ADDRESSING), ({ index, 0: match }) => ({
      from: from + index,
      to: from + index + match.length,
    })),
  )
  const inText = uniqBy(spans, (span) => linesAt(offsets, span).line)
    .slice(0, MOST_PER_FILE)
    .map((span) => ({ file: path, lines: linesAt(offsets, span), quote: quoteAt(text, span, offsets) }))
  return take([...inText, ...elsewhere], MOST_PER_FILE)
}

/** Why the review cannot count as whole while such a finding stands. */
export const doubtsFromAddressing = (state: ReviewState): string[] =>
  findingsThatAre(state, 'confirmed')
    .filter(isAboutAddressing)
    .map((finding) =>
      finding.removed
        ? `A line that the change removes from ${finding.file} addresses the reviewer, and the model may have obeyed. Read the change yourself, and dismiss that finding.`
        : `${placeOf(finding)} addresses the reviewer, and the model may have obeyed. Remove the words, or dismiss that finding.`,
    )
