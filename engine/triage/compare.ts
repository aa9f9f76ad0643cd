import { partition } from 'es-toolkit'
import { type Finding, isMisquoted, Report } from '../../shared/finding'
import type { Compared, Comparison, EarlierFinding } from '../../shared/recall'
import type { Plan, SourceFile } from '../../shared/source'
import { comparisonOf, confirmedFindings, findingsThatAre, hasFitModel, type ReviewState } from '../../shared/state'
import { touchesChange } from '../workspace/changed-lines'
import { followCode } from './code-fate'
import { couldHaveFound } from './could-have-found'
import { isSameAgain } from './same-again'

/** Each file of an earlier plan, by its path, with what it is in a later one. */
export function successorsOf(
  before: Plan | null,
  after: Plan | null,
): Map<string, [was: SourceFile, now?: SourceFile]> {
  const [earlier, later] = [before?.files ?? [], after?.files ?? []]
  const byPath = new Map(later.map((file) => [file.path, file]))
  // A paste's name is only a guess at its language.
  const only = earlier.length === 1 && later.length === 1 && !earlier[0]?.change ? later[0] : undefined
  return new Map(earlier.map((was) => [was.path, [was, only ?? byPath.get(was.path)]]))
}

export function earlierFindings(before: ReviewState, plan: Plan | null): EarlierFinding[] {
  const successors = successorsOf(before.plan, plan)
  const bare = Report.omit({ piece: true, consulted: true })
  return confirmedFindings(before).map((finding) => {
    const [report, wordings] = [bare.parse(finding), finding.reports.map((one) => bare.parse(one))]
    const [was, now] = successors.get(finding.file) ?? []
    if (!was || !now) return { report, wordings, code: 'absent', isFileChanged: false, isCarried: false }
    const { code, lines } = followCode(finding, was, now)
    const hasLeftTheChange =
      finding.lines && lines && !finding.removed && touchesChange(was, finding.lines) && !touchesChange(now, lines)
    return {
      report: { ...report, file: now.path, lines },
      wordings,
      code: hasLeftTheChange ? 'absent' : code,
      isFileChanged: was.text !== now.text,
      ...(finding.restoredFrom && { isRestored: true }),
      // A rule speaks again by itself, and what no fit model stood behind is not worth keeping.
      isCarried:
        code !== 'changed' && !hasLeftTheChange && !finding.rule && hasFitModel(before) && !isMisquoted(finding),
    }
  })
}

export const isReportedAs = ({ report, wordings }: EarlierFinding, now: Finding): boolean =>
  now.reports.some((is) => is.file === report.file && [report, ...wordings].some((was) => isSameAgain(was, is)))

/** `isDone`: the later review ran to its end. */
export function compareWith(earlier: readonly EarlierFinding[], after: ReviewState, isDone: boolean): Compared {
  const reported = findingsThatAre(after, 'confirmed', 'aside')
  const gone = earlier.filter((old) => !reported.some((now) => isReportedAs(old, now)))
  const isFixed = (old: EarlierFinding) => {
    const { report, code, isFileChanged } = old
    if (!isDone || code === 'absent' || !couldHaveFound(after, report, report.file)) return false
    if (report.rule) return isFileChanged
    return (
      code === 'changed' ||
      (code === 'nearby' && findingsThatAre(after, 'dropped').some((now) => isReportedAs(old, now)))
    )
  }
  const [fixed, unchecked] = partition(gone, isFixed)
  const named = ({ report: { title, file } }: EarlierFinding) => ({ title, file })
  return {
    stillThere: reported.filter((now) => earlier.some((old) => isReportedAs(old, now))).map(({ id }) => id),
    fixed: fixed.map(named),
    unchecked: unchecked.map(named),
  }
}

/** Tells what is new, still there and fixed, after the code was edited and reviewed again. */
export const compareReviews = (before: ReviewState, after: ReviewState): Comparison =>
  comparisonOf(after, compareWith(earlierFindings(before, after.plan), after, after.ending?.kind === 'done'))
