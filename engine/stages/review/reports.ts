import { isEqual, uniqWith } from 'es-toolkit'
import { Allow, parse as parsePartialJson } from 'partial-json'
import { z } from 'zod'
import type { LookUp, Report } from '../../../shared/finding'
import { inline } from '../../../shared/markdown'
import { withoutMarks } from '../material/excerpt'
import type { View } from '../material/view'
import { placesOf } from './placing'
import { ReportedProblem } from './prompt'

/** The findings that were written whole before an answer broke off. */
export function salvage(text: string): ReportedProblem[] {
  try {
    const written = parsePartialJson(text.slice(text.indexOf('{')), Allow.COLLECTION)
    const { findings } = z.object({ findings: z.array(z.unknown()) }).parse(written)
    return findings.flatMap((finding) => ReportedProblem.safeParse(finding).data ?? [])
  } catch {
    return []
  }
}

/** All that the turns of a conversation reported. A later turn's problem takes the place of one with its title. */
export const problemsIn = (turns: readonly (readonly ReportedProblem[])[]): ReportedProblem[] =>
  turns.reduce<ReportedProblem[]>(
    (kept, later) => [...kept.filter((old) => !later.some(({ title }) => title === old.title)), ...later],
    [],
  )

/** The same words for the same quote again mean its next occurrence. */
const isSame = (a: ReportedProblem, b: ReportedProblem) =>
  a.file === b.file && a.inside === b.inside && a.quote === b.quote && a.title === b.title

/** The problems whose quotes stand nowhere, or in more places than were reported. */
export async function unplacedAmong(problems: readonly ReportedProblem[], view: View) {
  const unplaced: { title: string; places: number }[] = []
  for (const problem of problems.filter(({ quote, tier }) => quote.trim() && tier !== 'NIT')) {
    const places = (await placesOf(problem, view)).places.length
    const times = problems.filter((other) => isSame(other, problem)).length
    if (places === 0 || places > times) unplaced.push({ title: problem.title, places })
  }
  return uniqWith(unplaced, isEqual)
}

/** Keeps the ids of one reviewer's pieces apart, even from a server that ignores the limit on findings. */
const MOST_PER_READING = 1000

/** A reviewer's problems as reports, each at the file and lines where its quote stands. */
export async function reportsOf(
  problems: readonly ReportedProblem[],
  view: View,
  reviewer: string,
  consulted: LookUp[] = [],
): Promise<Report[]> {
  const reports: Report[] = []
  for (const [index, problem] of problems.entries()) {
    const { file, places } = await placesOf(problem, view)
    if (!file) continue
    const place = places[problems.slice(0, index).filter((other) => isSame(other, problem)).length] ??
      places[0] ?? { lines: null }
    reports.push({
      id: `${view.pass}-${reviewer}-${view.piece * MOST_PER_READING + index + 1}`,
      pass: view.pass,
      agent: reviewer,
      tier: problem.tier,
      title: inline(problem.title).trim() || 'Untitled finding',
      file: file.path,
      ...place,
      piece: view.piece,
      quote: place.quote ?? withoutMarks(problem.quote),
      description: problem.failure.trim(),
      suggestion: problem.fix.trim(),
      consulted,
    })
  }
  return reports
}
