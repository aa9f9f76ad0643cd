import type { Report } from '../../shared/finding'
import { hasFitModel, type ReviewState } from '../../shared/state'

/**
 * Silence proves a fix only from whoever could have found the problem: a rule whose analyser parsed the file, or a fit
 * model in a whole review. `path` is where the code is in that review, or null if none of it is left to read.
 */
export function couldHaveFound(later: ReviewState, { rule }: Pick<Report, 'rule'>, path: string | null): boolean {
  if (rule) return path === null || later.parsed.includes(path)
  return hasFitModel(later) && later.incomplete.length === 0
}
