import type { Report } from '../../shared/finding'
import { squashed } from '../../shared/lines'
import { isSameProblem } from './same-problem'

/** Whether a report from another review is this one's problem. Lines move, so the place is told by the code that is quoted. */
export function isSameAgain(old: Report, report: Report): boolean {
  const [was, is] = [squashed(old.quote), squashed(report.quote)]
  if (old.rule && report.rule) return old.rule.id === report.rule.id && was === is
  const isLocated = old.lines !== null && report.lines !== null
  if (isLocated && !was.includes(is) && !is.includes(was)) return false
  return isSameProblem(
    {
      ...old,
      id: `${old.id} dismissed`,
      agent: old.rule ? old.agent : '',
      file: report.file,
      lines: isLocated ? report.lines : null,
    },
    report,
  )
}
