import { stat } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import { uniq } from 'es-toolkit'
import { Git } from '../../../platform/git/git'
import { isWithin } from '../../../platform/paths'
import type { ReviewRequest } from '../../../shared/request'
import { TEAM_CONFIG, TEAM_DISMISSALS } from '../../../shared/team'
import { enclosingProject } from '../../workspace/enclosing-project'
import { foldersDownTo, topOf } from '../folders'
import type { Intake } from '../intake'
import { TeamMistake } from './config'
import { shelfAt, shelfOnDisk } from './shelf'
import { NO_TEAM, readTeam, type Team } from './team'

/** A mistake is held back until the input is known: the change may be the one that mends it. */
export interface FoundTeam {
  readonly team: Team
  readonly mistake?: TeamMistake
}

const holdingMistake = (reading: Promise<Team>): Promise<FoundTeam> =>
  reading.then(
    (team) => ({ team }),
    (mistake: unknown) => {
      if (mistake instanceof TeamMistake) return { team: NO_TEAM, mistake }
      throw mistake
    },
  )

const downTo = (folder: string) => foldersDownTo(join(folder, 'file'))

export async function teamAtBase(
  { root, prefix = '', base }: Pick<Intake, 'root' | 'prefix' | 'base'>,
  { isConfined }: ReviewRequest,
  signal: AbortSignal,
): Promise<FoundTeam> {
  if (!root || !base) return { team: NO_TEAM }
  const git = await Git.in(topOf(root, prefix), signal)
  return holdingMistake(readTeam(shelfAt(git, base), downTo(prefix).slice(isConfined ? -1 : 0), root))
}

export async function teamOnDisk({ input, isConfined }: ReviewRequest, root: string | undefined): Promise<FoundTeam> {
  const cwd = resolve((input.kind === 'paths' && input.cwd) || '.')
  const named = input.kind === 'paths' && !input.copies ? uniq(input.paths.map((path) => resolve(cwd, path))) : []
  const [first] = named
  const isFolder = first !== undefined && (await stat(first).catch(() => null))?.isDirectory()
  const ownRoot = root ?? (isFolder && named.length === 1 ? first : undefined)
  let start = ownRoot ?? (isConfined ? undefined : first && (isFolder ? first : dirname(first)))
  if (!start) return { team: NO_TEAM }
  const top = isConfined ? start : (enclosingProject(start) ?? ownRoot)
  if (!top) return { team: NO_TEAM }
  // Files from all over a repository are not judged by the config of the first one's folder.
  while (!ownRoot && start !== top && named.some((path) => !isWithin(start ?? top, path))) start = dirname(start)
  return holdingMistake(readTeam(shelfOnDisk(top), downTo(relative(top, start)), ownRoot ?? cwd))
}

const isTeamFile = (path: string) =>
  `/${path}`.endsWith(`/${TEAM_CONFIG}`) || `/${path}`.includes(`/${TEAM_DISMISSALS}/`)

/** The team that this input is judged by, and what the user should know about that. */
export function teamFor(
  { files, skipped, base }: Intake,
  { team, mistake }: FoundTeam,
): { team: Team; caveat?: string } {
  const isEdited =
    files.some(({ path, realPath = path, change }) => change && isTeamFile(realPath)) ||
    (base !== undefined && skipped.some(({ path }) => isTeamFile(path)))
  if (!isEdited) {
    if (mistake) throw mistake
    return { team }
  }
  const edits = "The change edits the team's files in .crosscheck"
  if (mistake) return { team, caveat: `${edits}, and they were not used. ${mistake.message}` }
  // A bare diff has no base to read, and the folder may hold its new side.
  if (!base) return { team: NO_TEAM, caveat: `${edits}, so they were not used.` }
  return { team, caveat: `${edits}. They were used as they stood before it.` }
}
