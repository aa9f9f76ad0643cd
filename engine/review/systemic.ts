import { findingsThatAre } from '../../shared/state'
import { isAboutAddressing } from './addressed'
import type { Run } from './run'
import { isOnAddedLine } from './scope'

const FEWEST_OTHER_FILES = 2

/** Searches the project for each new finding's code. A habit of the whole project is no fault of one change. */
export async function searchForHabits({ plan, request, project, journal, signal }: Run): Promise<void> {
  if (!project || plan.mode === 'file' || request.systemicCheck === false) return
  const isNew = ({ path, line }: { path: string; line: number }) =>
    plan.files.some((file) => file.path === path && isOnAddedLine(file, { line, endLine: line }))

  for (const finding of findingsThatAre(journal.state, 'found')) {
    const { id, quote, file, lines } = finding
    if (!lines || isAboutAddressing(finding)) continue
    const others = (await project.occurrences(quote, file, signal)).filter((place) => !isNew(place))
    if (others.length < FEWEST_OTHER_FILES) continue
    journal.emit({ type: 'seen-elsewhere', finding: id, places: others.map(({ path, line }) => `${path}:${line}`) })
  }
}
