import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { isUndefined, omitBy } from 'es-toolkit'
import { limitFor } from '../engine/intake/text'
import { languageNamed } from '../engine/workspace/language'
import { openRepository } from '../platform/git/repository'
import { CrosscheckError, describeIssues } from '../shared/errors'
import { refuseIfTooLarge } from '../shared/limits'
import { type GitTarget, type ReviewInput, ReviewRequest } from '../shared/request'
import { readText } from './read-text'
import { readRequestFile, settingsIn, subjectOf } from './request-file'
import type { ReviewFlags } from './review-options'
import { remark } from './say'

const wrongUse = (message: string) => new CrosscheckError('usage', message)

/** The request that the command line makes: its flags, over those of `--request`. */
export async function requestOf(paths: readonly string[], flags: ReviewFlags): Promise<ReviewRequest> {
  const target = gitTargetOf(flags)
  refuseConflicts(paths, target, flags)

  const file = flags.request === undefined ? undefined : await readRequestFile(flags.request, remark)
  const settings = file && settingsIn(file)
  const root = flags.root === undefined ? settings?.root : resolve(flags.root)
  if (root && !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw wrongUse(`${root} is not a folder. Give the project's folder as the root.`)
  }
  const subject =
    file && !target && paths.length === 0 ? subjectOf(file, root) : { input: await inputOf(paths, target, root) }
  if (subject.input.kind === 'paste') {
    if (flags.write) throw wrongUse('--write needs files, not pasted code.')
    // The engine would refuse it too, but only after the request has gone into the history.
    const { text, name } = subject.input
    refuseIfTooLarge(name || 'The paste', Buffer.byteLength(text), limitFor(text, name))
  }

  const { task, domain, passes, effort, agents, revise, model, trustModel, seed, maxTime, testCommand, testTimeout } =
    flags
  const given = omitBy({ task, domain, passes, effort, agents, revise, model, trustModel, seed, maxTime }, isUndefined)
  const test =
    testCommand === undefined ? undefined : { command: testCommand, cwd: root ?? process.cwd(), seconds: testTimeout }
  const named = flags.language ?? settings?.language
  const language = named === undefined ? undefined : languageNamed(named)
  const request = ReviewRequest.safeParse({
    ...settings,
    ...given,
    ...subject,
    language,
    root,
    test,
    cache: flags.cache,
    prove: flags.prove,
    exclude: flags.exclude,
  })
  if (!request.success) throw wrongUse(describeIssues(request.error))
  return request.data
}

function gitTargetOf({ local, staged, branch, since, commit, range, pr }: ReviewFlags): GitTarget | undefined {
  if (local) return { kind: 'local' }
  if (staged) return { kind: 'staged' }
  if (branch !== undefined) return branch === true ? { kind: 'branch' } : { kind: 'branch', base: branch }
  if (since !== undefined) return { kind: 'since', base: since }
  if (commit !== undefined) return { kind: 'commit', rev: commit }
  if (range !== undefined) return { kind: 'range', range }
  return pr === undefined ? undefined : { kind: 'pr', number: pr }
}

function refuseConflicts(paths: readonly string[], target: GitTarget | undefined, flags: ReviewFlags): void {
  if (target && paths.includes('-')) throw wrongUse(`Give either - or --${target.kind}, not both.`)
  if (paths.includes('-') && paths.length > 1) throw wrongUse('Give either files or -, not both.')
  if (paths.includes('-') && flags.request === '-') {
    throw wrongUse('Standard input cannot hold both the code and the request. Put one of them in a file.')
  }
  if (flags.dryRun && flags.format !== 'text' && flags.format !== 'json') {
    throw wrongUse(`--dry-run prints text or json, not ${flags.format}.`)
  }
}

/** Git names it to a hook, whose own repository it belongs to. */
async function indexNamedByGit(root: string | undefined): Promise<string | undefined> {
  const index = process.env.GIT_INDEX_FILE || undefined
  if (!index || !root) return index
  const [here, there] = await Promise.all([process.cwd(), root].map((folder) => openRepository(folder)))
  return here && here.folder !== there?.folder ? undefined : index
}

async function inputOf(
  paths: readonly string[],
  target: GitTarget | undefined,
  root: string | undefined,
): Promise<ReviewInput> {
  if (target) {
    const index = target.kind === 'staged' ? await indexNamedByGit(root) : undefined
    const narrowing = paths.length > 0 ? paths.map((path) => resolve(path)) : undefined
    return { kind: 'git', cwd: root ?? process.cwd(), target, index, paths: narrowing }
  }
  if (paths.length > 0 && !paths.includes('-')) return { kind: 'paths', paths: [...paths], cwd: process.cwd() }
  const text = paths.length === 0 && process.stdin.isTTY ? '' : await readText(process.stdin, 'Standard input')
  if (paths.length === 0 && !text) {
    throw wrongUse(
      'The input is empty. Name a file to review, give --local, or pipe code in. See "crosscheck review --help".',
    )
  }
  return { kind: 'paste', text }
}
