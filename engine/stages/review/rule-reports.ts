import { uniqBy } from 'es-toolkit'
import type { Finding, Report } from '../../../shared/finding'
import { gapBetween, lineOffsets, linesAt } from '../../../shared/lines'
import type { Advice, Analysis } from '../../analysers/analysis'
import { tierInProject } from '../../analysers/rule'
import { touchesChange } from '../../workspace/changed-lines'
import { type Draft, submittedLines } from '../../workspace/draft'
import { quoteAt } from '../../workspace/locate'
import type { Run } from '../run'

const LOWERED = 'Whether it does harm here depends on other code, so it is only a nit unless a change touches it.'

/** Reports what the rules find in the code as submitted. The gates keep later versions from adding to it. */
export async function runAnalysers({ plan, journal, analyse }: Run): Promise<void> {
  let reported = 0
  for (const file of plan.files.filter(({ kind, status }) => kind === 'code' && status !== 'deleted')) {
    const { analysis } = await analyse(file, file.text)
    for (const reason of analysis.failures) journal.emit({ type: 'incomplete', reason })
    if (analysis.parser !== 'none') journal.emit({ type: 'parsed', file: file.path })

    const offsets = lineOffsets(file.text)
    // Shipped code has stood the test of use. A line that a change adds has not, and a hook has no reviewer to ask.
    const isInProject = file.whole && !file.change && plan.project.root !== null
    const placed = analysis.matches
      .map((match) => ({ match, lines: linesAt(offsets, match.span) }))
      // A change can break the syntax far from its own lines.
      .filter(({ match, lines }) => match.rule.endsWith('/syntax') || touchesChange(file, lines))
    for (const { match, lines } of uniqBy(placed, ({ match, lines }) => `${match.rule} ${lines.line}`)) {
      reported += 1
      const place = { file: file.path, lines, quote: quoteAt(file.text, match.span, offsets) }
      // Only the report is lowered: the gates still refuse an edit that adds such a match.
      const tier = isInProject ? tierInProject(match) : match.tier
      const why = tier === match.tier ? match.why : `${match.why} ${LOWERED}`
      journal.emit({ type: 'found', report: ruleReport(`1-rule-${reported}`, { ...match, tier, why }, place) })
    }
  }
}

export function ruleReport(
  id: string,
  { rule, certain, tier, title, why, how }: Advice & { readonly rule: string },
  place: Pick<Report, 'file' | 'lines' | 'quote' | 'removed'>,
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

/** The matches in a draft of the rule behind a finding: all of them, and those at any of the finding's places. */
export function matchesBehind(finding: Finding, draft: Draft, { matches }: Analysis) {
  const reports = finding.reports.filter(({ rule, file }) => rule && file === finding.file)
  const rule = reports[0]?.rule
  const all = matches.filter((match) => match.rule === rule?.id)
  const here = all.filter(({ span }) => {
    const matched = submittedLines(draft, span)
    return reports.some(({ lines }) => lines && gapBetween(matched, lines) === 0)
  })
  return { rule, all, here }
}
