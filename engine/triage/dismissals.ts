import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import { memoize, omit } from 'es-toolkit'
import { z } from 'zod'
import { dataFolder } from '../../platform/data-folder'
import { StoredJson } from '../../platform/stored-json'
import type { DismissalEntry } from '../../shared/api/triage'
import { byFile } from '../../shared/by-file'
import { type Aside, type Finding, Report } from '../../shared/finding'
import { gapBetween } from '../../shared/lines'
import type { Plan } from '../../shared/source'
import type { TeamDismissal } from '../../shared/team'
import { enclosingProject } from '../workspace/enclosing-project'
import { isSameAgain } from './same-again'
import { Spot, Spots } from './spot'
import { teamAsideFor, writeTeamDismissal } from './team-dismissals'

const VERSION = 1

const Dismissed = Report.omit({ removed: true, consulted: true }).extend({ spot: Spot.nullable().default(null) })
type Dismissed = z.infer<typeof Dismissed>

const Dismissal = z.object({
  id: z.string(),
  project: z.string(),
  /** Relative to the project. Null mutes the rule of the first report in every file. */
  file: z.string().nullable(),
  reason: z.string(),
  /** The file that was written for the team, which goes when this is forgotten. */
  teamFile: z.string().optional(),
  /** Every wording that the problem was reported in, so that the next is the likelier to be known. */
  reports: z.array(Dismissed).min(1),
})
type Dismissal = z.infer<typeof Dismissal>

const Stored = z.object({ dismissals: z.array(Dismissal).default([]) })

interface Place {
  readonly project: string
  readonly file: string
}

/** The same for a file whether it was reviewed alone, in a folder or in a change. Pastes share one nameless project. */
async function placeOf({ files, project: { root } }: Plan, path: string): Promise<Place> {
  const file = files.find((candidate) => candidate.path === path)
  const named = file?.disk?.path ?? (root && resolve(root, file?.realPath ?? path))
  if (!named) return { project: '', file: path }
  const absolute = await realpath(named).catch(() => named)
  const project = enclosingProject(absolute) ?? dirname(absolute)
  return { project, file: relative(project, absolute) }
}

const textOf = ({ files }: Plan, path: string) => files.find((file) => file.path === path)?.text ?? ''
const spotsIn = (plan: Plan, path: string) => new Spots(textOf(plan, path))

type FindSpot = Spots['find']

/** The same finding on an identical line elsewhere in the file is another finding. */
function isAtItsSpot({ spot }: Dismissed, { lines }: Report, find: FindSpot): boolean {
  if (!spot || !lines) return true
  const now = find(spot)
  return now === 'rewritten' || (now !== 'gone' && gapBetween(now, lines) === 0)
}

function covers({ project, file, reports }: Dismissal, place: Place, report: Report, find: FindSpot): boolean {
  if (project !== place.project) return false
  if (file === null) return report.rule !== undefined && report.rule.id === reports[0]?.rule?.id
  // Waving a nit away says nothing of a graver problem on the same line.
  const isWeighed = (old: Report) => old.tier !== 'NIT' || report.tier === 'NIT'
  return (
    file === place.file &&
    reports.some((old) => isWeighed(old) && isAtItsSpot(old, report, find) && isSameAgain(old, report))
  )
}

const asideFor = ({ id, file, reason }: Dismissal): Aside => ({
  kind: 'dismissed',
  dismissal: id,
  reason: file === null ? 'You muted this rule for the project.' : `You dismissed it${reason ? `: ${reason}` : '.'}`,
})

/** What the user does not want to hear again, shared by the app and the command. */
export class Dismissals {
  readonly #file = new StoredJson(join(dataFolder(), 'dismissals.json'), VERSION, Stored)

  list(): DismissalEntry[] {
    return this.#file.read().dismissals.map(({ reports: [first], teamFile: _, ...entry }) => ({
      ...entry,
      title: (entry.file === null ? first?.rule?.id : first?.title) ?? '',
    }))
  }

  /** One for the team is the user's own too, since the team's hold only once they are in the base of a change. */
  async dismiss(plan: Plan, finding: Finding, reason: string, forTeam = false): Promise<Aside> {
    const spots = spotsIn(plan, finding.file)
    const reports = finding.reports
      .filter(({ file }) => file === finding.file)
      .map((report) => ({
        ...omit(report, ['removed', 'consulted']),
        spot: report.lines && spots.at(report.lines),
      }))
    const place = await placeOf(plan, finding.file)
    const teamFile = forTeam
      ? await writeTeamDismissal(place, textOf(plan, finding.file), finding, reason.trim())
      : undefined
    return this.#add({ ...place, reason: reason.trim(), reports, teamFile })
  }

  async mute(plan: Plan, ruleReport: Report): Promise<Aside> {
    const { project } = await placeOf(plan, ruleReport.file)
    return this.#add({ project, file: null, reason: '', reports: [{ ...ruleReport, quote: '', spot: null }] })
  }

  /** The file that was written for the team, if one was. */
  teamFileOf(id: string | undefined): string | undefined {
    return this.#file.read().dismissals.find((dismissal) => dismissal.id === id)?.teamFile
  }

  /** The findings that were dismissed in the plan's project, the latest first. Pastes have no project in common. */
  async inProjectOf(plan: Plan): Promise<Pick<TeamDismissal, 'file' | 'title' | 'reason' | 'rule'>[]> {
    const { dismissals } = this.#file.read()
    const project = dismissals.length > 0 && (await placeOf(plan, plan.files[0]?.path ?? '')).project
    return dismissals
      .toReversed()
      .flatMap(({ file, reason, reports: [first], ...one }) =>
        project && one.project === project && file && first
          ? { file, reason, title: first.title, rule: first.rule?.id }
          : [],
      )
  }

  forget(id: string): void {
    const teamFile = this.teamFileOf(id)
    if (teamFile) rmSync(teamFile, { force: true })
    this.#file.update(({ dismissals }) => ({ dismissals: dismissals.filter((dismissal) => dismissal.id !== id) }))
  }

  /** Why each of these reports that the user has dismissed is set aside, by its id. */
  async among(plan: Plan, reports: readonly Report[]): Promise<Map<string, Aside>> {
    const { dismissals } = this.#file.read()
    const asides = new Map<string, Aside>()
    if (dismissals.length === 0) return asides
    for (const [path, inFile] of byFile(reports)) {
      const place = await placeOf(plan, path)
      const spots = spotsIn(plan, path)
      const find = memoize((spot: Spot) => spots.find(spot))
      for (const report of inFile) {
        const dismissal = dismissals.find((candidate) => covers(candidate, place, report, find))
        if (dismissal) asides.set(report.id, asideFor(dismissal))
      }
    }
    return asides
  }

  /** The ids of all that would set this finding aside, whichever review each was made in. */
  async silencing(plan: Plan, { file, reports }: Finding): Promise<string[]> {
    const place = await placeOf(plan, file)
    const spots = spotsIn(plan, file)
    const own = reports.filter((report) => report.file === file)
    return this.#file
      .read()
      .dismissals.filter((one) => own.some((report) => covers(one, place, report, (spot) => spots.find(spot))))
      .map(({ id }) => id)
  }

  #add(entry: Omit<Dismissal, 'id'>): Aside {
    const dismissal = { id: randomUUID(), ...entry }
    this.#file.update(({ dismissals }) => ({ dismissals: [...dismissals, dismissal] }))
    return asideFor(dismissal)
  }
}

/** Why each of these reports that the team or the user has dismissed is set aside, by its id. */
export async function dismissedAmong(
  plan: Plan,
  reports: readonly Report[],
  own?: Dismissals,
): Promise<Map<string, Aside>> {
  const asides = (await own?.among(plan, reports)) ?? new Map<string, Aside>()
  for (const report of reports) {
    const aside = asides.get(report.id) ?? teamAsideFor(plan, report)
    if (aside) asides.set(report.id, aside)
  }
  return asides
}
