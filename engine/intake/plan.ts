import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { uniq } from 'es-toolkit'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewInput, ReviewRequest } from '../../shared/request'
import type { Plan, Skipped } from '../../shared/source'
import { mapGently } from '../give-way'
import { readProject } from '../project/context'
import { chooseReviewers } from '../prompts/roster'
import { describeFile } from './describe'
import { withNotebookRead } from './documents/notebook'
import { readGit } from './git/read-git'
import type { Intake } from './intake'
import { refuseIfTooMany } from './limits'
import { readPaths } from './paths'
import { refuseUnreadable } from './read-file'
import { sift } from './skip'
import { readPaste } from './text'
import { withUniquePaths } from './unique-paths'

/** Among more files than this, one with an unknown extension is plain text: guessing is slow, and mostly wrong there. */
const MOST_FILES_TO_GUESS = 10
const SKIPS_IN_MESSAGE = 10

export async function planReview(request: ReviewRequest, signal?: AbortSignal): Promise<Plan> {
  const givenRoot = await rootOf(request)
  const intake = await readInput(request.input, givenRoot, signal ?? new AbortController().signal)
  signal?.throwIfAborted()
  if (intake.files.length === 0) throw nothingToReview(intake)
  refuseIfTooMany('The input', intake.files.length)

  const mayGuess = intake.files.length <= MOST_FILES_TO_GUESS
  const files = await mapGently(withUniquePaths(intake.files.map(withNotebookRead)), (file) =>
    describeFile(file, request, mayGuess),
  )
  const paths = uniq(files.map(({ path, realPath }) => realPath ?? path))
  const project = await readProject(givenRoot ?? intake.root ?? null, paths, request)
  return {
    title: intake.title,
    mode: request.mode ?? intake.mode,
    files,
    skipped: [...intake.skipped],
    project,
    agents: chooseReviewers(files, request, project),
  }
}

async function rootOf({ root, input }: ReviewRequest): Promise<string | undefined> {
  if (!root) return undefined
  const folder = resolve(input.kind === 'paths' ? (input.cwd ?? '.') : '.', root)
  const stats = await stat(folder).catch(refuseUnreadable(`The project's root, ${root},`))
  if (stats.isDirectory()) return folder
  throw new CrosscheckError('input', `The project's root, ${root}, is not a folder. Choose the folder that holds it.`)
}

async function readInput(input: ReviewInput, root: string | undefined, signal: AbortSignal): Promise<Intake> {
  switch (input.kind) {
    case 'paste':
      return readPaste(input, root)
    case 'paths': {
      const intake = await readPaths(input, root, signal)
      return input.copies ? { ...intake, files: intake.files.map(({ disk: _, ...file }) => file) } : intake
    }
    case 'git':
      return sift(await readGit(input, signal), 'found')
  }
}

function nothingToReview({ title, skipped }: Intake): CrosscheckError {
  const describe = ({ path, reason }: Skipped) => `${path} (${reason.replace(/\.$/, '')})`
  const listed = skipped.slice(0, SKIPS_IN_MESSAGE).map(describe).join(', ')
  const more = skipped.length > SKIPS_IN_MESSAGE ? ` and ${skipped.length - SKIPS_IN_MESSAGE} more` : ''
  const cause = listed ? `Skipped: ${listed}${more}.` : 'It holds no files, or only ignored ones.'
  return new CrosscheckError('input', `Nothing to review in ${title}. ${cause} Choose source files or a document.`)
}
