import { stemmer } from 'stemmer'
import { eng as stopWords } from 'stopword'
import type { Report } from '../../shared/finding'
import { gapBetween } from '../../shared/lines'

const STOP_WORDS = new Set(stopWords)

const termsOf = ({ title, description }: Report) =>
  new Set(
    (`${title} ${description}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
      .filter((word) => !STOP_WORDS.has(word))
      .map(stemmer),
  )

/** The same place, in overlapping words. */
export function isSameProblem(a: Report, b: Report): boolean {
  if (a.file !== b.file || (a.lines && b.lines && gapBetween(a.lines, b.lines) > 0)) return false
  const [ours, theirs] = [termsOf(a), termsOf(b)]
  const common = [...ours].filter((term) => theirs.has(term)).length
  return common / (ours.size + theirs.size - common) >= 0.25
}

/** Groups of reports that describe one problem, each in the order given. */
export function groupDuplicates<Item extends Report>(reports: readonly Item[]): Item[][] {
  const groups: Item[][] = []
  for (const report of reports) {
    const group = groups.find((members) => members.every((member) => isSameProblem(member, report)))
    if (group) group.push(report)
    else groups.push([report])
  }
  return groups
}
