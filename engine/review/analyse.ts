import { uniqBy } from 'es-toolkit'
import type { Finding, Report } from '../../shared/finding'
import { gapBetween, textOfLines } from '../../shared/lines'
import type { SourceFile } from '../../shared/source'
import type { Analysers, Analysis, RuleMatch } from '../analysers/analysis'
import type { Analysed } from '../editing/analysis-gates'
import { codeOnly, type Draft, draftOf, submittedLines } from '../editing/draft'
import type { Run } from './run'
import { touchesChange } from './scope'

export type Analyse = (file: SourceFile, text: string) => Promise<Analysed>

/** Analyses each version of a file once: the gates ask about the same text many times. */
export function analysing(analysers: Analysers, signal: AbortSignal): Analyse {
  const known = new Map<string, Promise<Analysis>>()
  return async (file, text) => {
    const { path, language, domain, whole } = file
    const key = `${path}\0${text === file.text ? '' : text}`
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
    for (const failure of analysis.failures) journal.emit({ type: 'incomplete', reason: `${file.path}: ${failure}` })
    if (analysis.parser !== 'none') journal.emit({ type: 'parsed', file: file.path })

    const reports = analysis.matches
      .map((match) => reportOf(match, file))
      // A change can break the syntax far from its own lines.
      .filter(({ lines, rule }) => rule?.id.endsWith('/syntax') || (lines && touchesChange(file, lines)))
    for (const report of uniqBy(reports, ({ rule, lines }) => `${rule?.id} ${lines?.line}`)) {
      reported += 1
      journal.emit({ type: 'found', report: { ...report, id: `1-rule-${reported}` } })
    }
  }
}

function reportOf({ rule, certain, tier, title, why, how, span }: RuleMatch, file: SourceFile): Omit<Report, 'id'> {
  const lines = submittedLines(draftOf(file, []), span)
  return {
    pass: 1,
    agent: rule.split('/')[0] ?? rule,
    tier,
    title,
    file: file.path,
    lines,
    quote: textOfLines(file.text, lines),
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
