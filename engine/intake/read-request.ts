import { stat } from 'node:fs/promises'
import { relative, resolve } from 'node:path'
import { uniq, uniqBy, zipWith } from 'es-toolkit'
import { Git } from '../../platform/git/git'
import { giveWay } from '../../platform/give-way'
import { CrosscheckError, NothingToReview } from '../../shared/errors'
import { refuseIfTooMany } from '../../shared/limits'
import type { ReviewRequest } from '../../shared/request'
import type { Plan, Skipped } from '../../shared/source'
import { TEAM_CONFIG } from '../../shared/team'
import { oneLine } from '../../shared/words'
import { withoutMarked } from './attributes'
import { briefsAt } from './briefs'
import { withNotebookRead } from './documents/notebook'
import { topOf } from './folders'
import { readGit } from './git/read-git'
import { type Choice, isAnchored, matching } from './globs'
import type { Intake } from './intake'
import { readPaths } from './paths'
import { readProject, withTargets } from './project'
import { refuseUnreadable } from './read-file'
import { reader } from './reader'
import { EXCLUDED, siftChanges, withoutExcluded } from './skip'
import { type FoundTeam, teamAtBase, teamFor, teamOnDisk } from './team/find'
import { NO_TEAM, type Team } from './team/team'
import { readPaste } from './text'
import { withUniquePaths } from './unique-paths'

const LONGEST_CLAIM = 1500
const SKIPS_IN_MESSAGE = 10
const MASKED =
  'Runs of x in the code stand for secrets that were masked. They are reported already, and are not what the file holds.'

/** All that a review needs of the outside world, so that it no longer matters what becomes of the files. */
export async function readRequest(request: ReviewRequest, signal?: AbortSignal): Promise<Omit<Plan, 'agents'>> {
  await giveWay()
  const givenRoot = await rootOf(request)
  const { all, found } = await readInput(request, givenRoot, signal ?? new AbortController().signal)
  const { team, caveat } = teamFor(all, found)
  const root = all.root ?? givenRoot
  const { excludes, includes } = choiceOf(request, team, root)
  const read = withoutExcluded(request.input.kind === 'git' ? all : siftChanges(all, includes), excludes)
  const prefix = (!request.isConfined && read.prefix) || ''
  const isOneFile = read.mode === 'file' && read.files.length === 1 && read.skipped.length === 0
  const intake = root && !isOneFile ? await withoutMarked(read, root, prefix, includes) : read
  signal?.throwIfAborted()
  if (intake.files.length === 0) throw nothingToReview(intake)
  refuseIfTooMany('The input', intake.files.length)

  const unmasked = withUniquePaths(intake.files.map(withNotebookRead))
  const masked = await reader.run('maskSecrets', unmasked, signal)
  const raw = unmasked.map((file, index) => ({
    ...(masked[index] ?? file),
    domain: team.domainOf(file.realPath ?? file.path),
  }))
  const descriptions = await reader.run(
    'describeFiles',
    { files: raw, domain: request.domain, task: request.task, language: request.language },
    signal,
  )
  const files = zipWith(raw, descriptions, (file, description) => ({ ...file, ...description }))
  const paths = uniq(files.map(({ path, realPath }) => realPath ?? path))
  // Where the work tree is not under review, it has no say in the rules, and neither has the change itself.
  const committed =
    root && intake.revision && intake.base
      ? await briefsAt(await Git.in(topOf(root, prefix), signal), intake.base)
      : undefined
  const { skipped, ...project } = await readProject(root ?? null, paths, request, prefix, team.rules, committed)
  project.rules.push(...team.instructionsFor(files.map(({ path }) => path)))
  if (masked.some(Boolean)) project.facts.push(MASKED)
  // Models and reports are shown these too.
  const hide = (text: string) => reader.run('withoutSecrets', text, signal)
  for (const rule of project.rules) rule.text = await hide(rule.text)
  for (const reviewer of project.reviewers) reviewer.brief = await hide(reviewer.brief)
  return {
    title: await hide(intake.title),
    mode: request.mode ?? intake.mode,
    files: await withTargets(project.root, files, prefix),
    skipped: uniqBy([...skipped, ...intake.skipped], ({ path, unread }) => `${unread} ${path}`),
    claim: (await hide(intake.claim?.trim() ?? '')).slice(0, LONGEST_CLAIM) || undefined,
    ...(intake.base && { base: intake.base }),
    ...(caveat && { caveats: [caveat] }),
    project: { ...project, ...team.settings, ...(intake.revision && { revision: intake.revision }) },
  }
}

async function rootOf({ root, input }: ReviewRequest): Promise<string | undefined> {
  if (!root) return undefined
  const folder = resolve(input.kind === 'paths' ? (input.cwd ?? '.') : '.', root)
  const stats = await stat(folder).catch(refuseUnreadable(`The project's root, ${root},`))
  if (stats.isDirectory()) return folder
  throw new CrosscheckError('input', `The project's root, ${root}, is not a folder. Choose the folder that holds it.`)
}

/** The review's paths count from `origin`. A glob that spells a path may also count from where the user typed it. */
function choiceOf({ exclude = [], input }: ReviewRequest, { choice }: Team, origin?: string): Choice {
  const cwd = resolve((input.kind !== 'paste' && input.cwd) || '.')
  const [fromOrigin, fromCwd] = [matching(exclude), matching(exclude.filter(isAnchored))]
  const asTyped = (path: string) => fromCwd(relative(cwd, resolve(origin ?? cwd, path)))
  return { ...choice, excludes: (path) => fromOrigin(path) || asTyped(path) || choice.excludes(path) }
}

async function readInput(
  request: ReviewRequest,
  root: string | undefined,
  signal: AbortSignal,
): Promise<{ all: Intake; found: FoundTeam }> {
  const { input, language } = request
  if (input.kind === 'git') {
    let found: FoundTeam = { team: NO_TEAM }
    const all = await readGit(input, signal, root, async (start) => {
      found = await teamAtBase(start, request, signal)
      return choiceOf(request, found.team, start.root)
    })
    return { all, found }
  }
  const found = await teamOnDisk(request, root)
  if (input.kind === 'paste') return { all: await readPaste({ ...input, language }, root), found }
  const all = await readPaths(input, root, signal, (origin) => choiceOf(request, found.team, origin))
  return { all: input.copies ? { ...all, files: all.files.map(({ disk: _, ...file }) => file) } : all, found }
}

function nothingToReview({ title, skipped }: Intake): CrosscheckError {
  const describe = ({ path, reason }: Skipped) => `${oneLine(path)} (${reason.replace(/\.$/, '')})`
  const listed = skipped.slice(0, SKIPS_IN_MESSAGE).map(describe).join(', ')
  const more = skipped.length > SKIPS_IN_MESSAGE ? ` and ${skipped.length - SKIPS_IN_MESSAGE} more` : ''
  const cause = listed ? `Skipped: ${listed}${more}.` : 'It holds no files, or only ignored ones.'
  const remedy = skipped.some(({ reason }) => reason === EXCLUDED)
    ? `To review what is excluded, change --exclude or ${TEAM_CONFIG}.`
    : 'Choose source files or a document.'
  const message = `Nothing to review in ${title}. ${cause} ${remedy}`
  return skipped.some(({ unread }) => unread) ? new CrosscheckError('input', message) : new NothingToReview(message)
}
