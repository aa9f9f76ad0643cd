import { isAbsolute, join, posix, relative, resolve } from 'node:path'
import { toLf } from '../../../shared/lines'
import type { Domain } from '../../../shared/request'
import type { ProjectContext } from '../../../shared/source'
import { TEAM_CONFIG, TEAM_DISMISSALS, TeamDismissal } from '../../../shared/team'
import { type Choice, leadingTo, type Matcher, matching, NO_CHOICE } from '../globs'
import { Config, parseToml, TeamMistake } from './config'
import type { Shelf } from './shelf'

/** What the team has committed, in terms of the paths that the review uses. */
export interface Team {
  readonly choice: Choice
  /** In place of the usual rule files. */
  readonly rules?: ProjectContext['rules']
  readonly settings: Pick<ProjectContext, 'effort' | 'muted' | 'dismissals'>
  domainOf(path: string): Domain | undefined
  instructionsFor(paths: readonly string[]): ProjectContext['rules']
}

export const NO_TEAM: Team = {
  choice: NO_CHOICE,
  settings: {},
  domainOf: () => undefined,
  instructionsFor: () => [],
}

/** The last of `folders` that has a config speaks; the dismissals of all hold. The review's paths count from `origin`. */
export async function readTeam(shelf: Shelf, folders: readonly string[], origin: string): Promise<Team> {
  const texts = await shelf.read(
    folders.flatMap((folder) => [posix.join(folder, TEAM_CONFIG), posix.join(folder, TEAM_DISMISSALS, '/')]),
  )
  const parsed = <Value>(schema: Parameters<typeof parseToml<Value>>[0], path: string): Value => {
    const text = texts.get(path)
    if (typeof text !== 'string')
      throw new TeamMistake(`${shelf.label(path)} is not a plain text file. A link is not followed.`)
    return parseToml(schema, text, shelf.label(path))
  }
  const dismissals = folders.flatMap((folder) =>
    [...texts.keys()]
      .filter((path) => posix.dirname(path) === posix.join(folder, TEAM_DISMISSALS) && path.endsWith('.toml'))
      .map((source) => {
        const dismissal = parsed(TeamDismissal, source)
        const absolute = join(shelf.top, folder, dismissal.file)
        const file = relative(origin, absolute)
        return { ...dismissal, source, file: file.startsWith('../') ? absolute : file }
      }),
  )
  const shared = dismissals.length > 0 ? { dismissals } : {}
  const home = folders.findLast((folder) => texts.has(posix.join(folder, TEAM_CONFIG)))
  if (home === undefined) return { ...NO_TEAM, settings: shared }

  const source = posix.join(home, TEAM_CONFIG)
  const config = parsed(Config, source)
  const fromHome =
    (matches: Matcher): Matcher =>
    (path) => {
      const inner = relative(join(shelf.top, home), resolve(origin, path))
      return !inner.startsWith('../') && !isAbsolute(inner) && matches(inner)
    }
  const areas = config.paths.map((area) => ({ ...area, holds: fromHome(matching([area.glob])) }))
  return {
    choice: {
      excludes: fromHome(matching(config.exclude)),
      includes: fromHome(matching(config.include)),
      includesWithin: fromHome(leadingTo(config.include)),
    },
    rules:
      config.rules &&
      (await readRules(
        shelf,
        source,
        config.rules.map((path) => posix.join(home, path)),
      )),
    settings: {
      ...shared,
      ...(config.effort && { effort: config.effort }),
      ...(config.mute.length > 0 && { muted: config.mute }),
    },
    domainOf: (path) => areas.findLast(({ domain, holds }) => domain && holds(path))?.domain,
    instructionsFor: (paths) =>
      areas.flatMap(({ glob, instructions, holds }) => {
        const files = paths.filter(holds)
        return instructions && files.length > 0
          ? { source, folder: '', text: `In ${glob}: ${instructions}`, files }
          : []
      }),
  }
}

async function readRules(shelf: Shelf, config: string, paths: readonly string[]): Promise<ProjectContext['rules']> {
  const texts = await shelf.read(paths)
  return paths.flatMap((source) => {
    const text = texts.get(source)
    if (typeof text === 'string') return text.trim() ? { source, folder: '', text: toLf(text).trim() } : []
    const fault = text === null ? 'is not a plain text file' : 'does not exist'
    throw new TeamMistake(`${shelf.label(config)}: rules: ${source} ${fault}.`)
  })
}
