import { uniqBy } from 'es-toolkit'
import type { Finding, Report } from '../../shared/finding'
import { gapBetween, lineOffsets, linesAt } from '../../shared/lines'
import type { SourceFile } from '../../shared/source'
import type { Advice, Analysers, Analysis } from '../analysers/analysis'
import type { Analysed } from '../editing/analysis-gates'
import { codeOnly, type Draft, submittedLines } from '../editing/draft'
import { quoteAt } from './locate'
import type { Run } from './run'
import { touchesChange } from './scope'

export type Analyse = (file: SourceFile, text: string) => Promise<Analysed>

/** Analyses each version of a file once: the gates ask about the same text many times. */
export function analysing(analysers: Analysers, signal: AbortSignal): Analyse {
  const known = new Map<string, Promise<Analysis>>()
  return async (file, text) => {
    const { path, language, domain, whole } = file
    const key = `${path}\0${text === file.text ? '' : `\0${text}`}`
    const analysis =
      known.get(key) ?? analysers.analyse({ path, text: codeOnly(file, text), language, domain, whole }, signal)
    known.set(key, analysis)
    return { text, analysis: await analysis }
  }
}

/** Reports what the rules find in the code as submitted. The gates keep later versions from adding to it. */
export async function runAnalysers({ plan, journal, analyse }: Run): Promise<void> {
  let reported = 0
  for (const file of plan.files.filter(({ kind }) => kind === 'code')) {
    const { analysis } = await analyse(file, file.text)
    for (const reason of analysis.failures) journal.emit({ type: 'incomplete', reason })
    if (analysis.parser !== 'none') journal.emit({ type: 'parsed', file: file.path })

    const offsets = lineOffsets(file.text)
    const placed = analysis.matches
      .map((match) => ({ match, lines: linesAt(offsets, match.span) }))
      // A change can break the syntax far from its own lines.
      .filter(({ match, lines }) => match.rule.endsWith('/syntax') || touchesChange(file, lines))
    for (const { match, lines } of uniqBy(placed, ({ match, lines }) => `${match.rule} ${lines.line}`)) {
      reported += 1
      const place = { file: file.path, lines, quote: quoteAt(file.text, match.span, offsets) }
      journal.emit({ type: 'found', report: ruleReport(`1-rule-${reported}`, match, place) })
    }
  }
}

export function ruleReport(
  id: string,
  { rule, certain, tier, title, why, how }: Advice & { readonly rule: string },
  place: Pick<Report, 'file' | 'lines' | 'quote'>,
): Report {
  return {
    id,
    pass: 1,
    agent: rule.split('/')[0] ?? rule,
    tier,
    title,
    ...place,
    description: why,
    suggestion: how,
    rule: { id: rule, certain },
  }
}

/** The matches in a draft of the rule behind a finding: all of them, and those at the finding's place. */
export function matchesBehind(finding: Finding, draft: Draft, { matches }: Analysis) {
  const report = finding.reports.find(({ rule }) => rule)
  const all = matches.filter(({ rule }) => rule === report?.rule?.id)
  const here = all.filter(({ span }) => report?.lines && gapBetween(submittedLines(draft, span), report.lines) === 0)
  return { rule: report?.rule, all, here }
}
