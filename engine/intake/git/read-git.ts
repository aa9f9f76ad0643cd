import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { posix, resolve } from 'node:path'
import { memoize } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import { commitOf, currentBranch, headOrNothing, listBranches, openRepository } from '../../../platform/git/repository'
import { NothingToReview } from '../../../shared/errors'
import type { ReviewInput } from '../../../shared/request'
import { readDiff } from '../diff/read-diff'
import { type Choice, NO_CHOICE, renaming } from '../globs'
import type { Intake } from '../intake'
import { siftChanges } from '../skip'
import { type Change, readChanges, renamed } from './changes'
import { isAtOrUnder, pathsFromTop, refuseUnknown } from './narrowing'
import { commitNamed, defaultBase, forkOf, messagesBetween, parentOf, refusal, sidesOf } from './revisions'
import { readUncommitted } from './uncommitted'

/** A repository, and the part of it that is under review. */
interface Scope {
  readonly git: Git
  readonly pathspecs: readonly string[]
  /** What to leave out and what to take in, for a change that starts from this commit. */
  readonly choiceAt: (base: string) => Promise<Choice>
  /** The paths that the user gave, from the top. */
  readonly named: readonly string[]
}

type Names = Pick<Intake, 'title' | 'mode' | 'revision' | 'claim' | 'base'> & { readonly ifNone: string }

async function intakeOf({ git, named }: Scope, changes: readonly Change[], names: Names): Promise<Intake> {
  await refuseUnknown(
    git.folder,
    named,
    changes.map(({ path }) => path),
  )
  if (changes.length === 0) {
    const where = named.map((path) => path || '.').join(', ')
    throw new NothingToReview(where ? `No changes in ${where}. Name other paths, or none.` : names.ifNone)
  }
  return {
    title: names.title,
    mode: names.mode,
    root: git.folder,
    revision: names.revision,
    claim: names.claim,
    base: names.base,
    files: changes.filter((change) => 'text' in change),
    skipped: changes.filter((change) => 'reason' in change),
  }
}

async function readBetween(scope: Scope, base: string, head: string, names: Names): Promise<Intake> {
  const { git, pathspecs, choiceAt } = scope
  return intakeOf(scope, await readChanges(git, { sides: [base, head], pathspecs, choice: await choiceAt(base) }), {
    ...names,
    claim: names.claim ?? (await messagesBetween(git, base, head)),
    revision: { commit: head, base },
  })
}

async function branchAgainst(git: Git, named: string | undefined) {
  const head = await commitOf(git, 'HEAD')
  if (!head) throw refusal('There are no commits yet, so no branch to compare. Review the uncommitted changes.')
  const base = named ?? (await defaultBase(git, 'Name the branch to compare with.'))
  return { head, base, fork: await forkOf(git, base, head), name: (await currentBranch(git)) ?? head.slice(0, 7) }
}

async function readBranch(scope: Scope, named: string | undefined): Promise<Intake> {
  const { head, base, fork, name } = await branchAgainst(scope.git, named)
  return readBetween(scope, fork, head, {
    title: `${name} against ${base}`,
    mode: 'branch-review',
    ifNone: `No changes: ${name} adds nothing to ${base}. Name another base, review one commit, or review the uncommitted changes.`,
  })
}

async function readSince(scope: Scope, named: string | undefined): Promise<Intake> {
  const { git, pathspecs, choiceAt } = scope
  const { head, base, fork, name } = await branchAgainst(git, named)
  return intakeOf(scope, await readUncommitted(git, pathspecs, fork, await choiceAt(fork)), {
    base: fork,
    title: `${name} and uncommitted changes since ${base}`,
    mode: 'branch-review',
    claim: await messagesBetween(git, fork, head),
    ifNone: `No changes: neither ${name} nor the work tree adds anything to ${base}. Name another base.`,
  })
}

/** A merge is compared with its first parent, which shows what it brought in. */
async function readCommit(scope: Scope, rev: string): Promise<Intake> {
  const { git } = scope
  const commit = await commitNamed(git, rev)
  const short = commit.slice(0, 7)
  const [subject, claim] = (await git.text(['log', '-1', '--format=%s%x00%B', commit, '--'])).split('\0')
  return readBetween(scope, await parentOf(git, commit), commit, {
    title: `${short} ${subject}`.trim(),
    mode: 'branch-review',
    claim,
    ifNone: `No changes: commit ${short} changes no file. Name another commit.`,
  })
}

async function readRange(scope: Scope, range: string): Promise<Intake> {
  return readBetween(scope, ...(await sidesOf(scope.git, range)), {
    title: range,
    mode: 'branch-review',
    ifNone: `No changes: ${range} changes no file. Put the older commit first.`,
  })
}

/** Each entry of `git diff --raw -z`: the new side's mode and id, then the path. */
const RAW_ENTRY = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g

async function readStaged(scope: Scope, index: string | undefined): Promise<Intake> {
  const { git: usual, pathspecs, choiceAt } = scope
  // Git would take a missing index for an empty one, and so every file for deleted.
  if (index && !existsSync(resolve(usual.folder, index))) {
    throw refusal(`The index ${index} does not exist. Unset GIT_INDEX_FILE, or run the command again.`)
  }
  const git = index ? usual.withIndex(index) : usual
  const commit = await headOrNothing(git)
  const raw = await git.text(['diff', '--raw', '-z', '--no-renames', '--no-abbrev', '--cached', commit, '--'])
  const staged = Array.from(raw.matchAll(RAW_ENTRY), ([, mode = '', id = '', path = '']) => ({
    path,
    blob: mode.startsWith('100') ? id : null,
  }))
  return intakeOf(
    scope,
    await readChanges(git, { sides: ['--cached', commit], pathspecs, choice: await choiceAt(commit) }),
    {
      title: 'Staged changes',
      mode: 'local-review',
      revision: { commit, staged },
      ifNone: 'No changes are staged. Stage some with git add, or review all uncommitted changes.',
    },
  )
}

/** Where the usual ways of fetching a pull request put it, the surest first. */
const pullRequestRefs = (number: number): string[] => [
  `refs/pull/${number}/head`,
  ...['pull/N/head', 'pull/N', 'pr/N/head', 'pr/N'].map((name) => `refs/remotes/*/${name.replace('N', `${number}`)}`),
  `refs/remotes/pull/${number}/head`,
  `refs/remotes/pr/${number}`,
  `refs/heads/pr/${number}`,
  `refs/heads/pr-${number}`,
]

async function findPullRequest(git: Git, number: number): Promise<string | null> {
  for (const pattern of pullRequestRefs(number)) {
    const id = await git.text(['for-each-ref', '--count=1', '--format=%(objectname)', pattern])
    if (id) return id
  }
  return null
}

async function readPullRequest(scope: Scope, number: number): Promise<Intake> {
  const { git } = scope
  const names = { title: `Pull request ${number}`, mode: `PR-${number}` }
  const head = await findPullRequest(git, number)
  if (head) {
    // The first parent of GitHub's trial merge is the real base, which need not be the default branch.
    const base =
      (await commitOf(git, `refs/pull/${number}/merge^1`)) ??
      (await defaultBase(git, 'Check the pull request out, and review it as a branch against its base.'))
    const ifNone = `No changes: pull request ${number} adds nothing to ${base}. If it was merged, review its diff.`
    return readBetween(scope, await forkOf(git, base, head), head, { ...names, ifNone })
  }

  const missing = `Pull request ${number} is not in this repository`
  const fetchIt = `git fetch origin pull/${number}/head:refs/pull/${number}/head`
  const answer = await git.gh(['pr', 'diff', String(number), '--color=never'])
  if (!answer) throw refusal(`${missing}, and GitHub's gh is not installed. Install it, or run: ${fetchIt}`)
  if (answer.code !== 0) throw refusal(`${missing}, and gh could not get it (${answer.stderr}). Try: ${fetchIt}`)
  const intake = await readDiff(answer.stdout.toString(), { root: git.folder })
  if (!intake) throw refusal(`No changes: gh gave no diff for pull request ${number}. Check the number.`)
  // Its own commit is not here. The branch that it joins is nearer to it than whatever is checked out.
  const { defaultBranch } = await listBranches(git)
  const commit = (defaultBranch && (await commitOf(git, defaultBranch))) || (await headOrNothing(git))
  const about = await git.gh(['pr', 'view', String(number), '--json', 'title,body', '--jq', '.title, .body'])
  return { ...intake, ...names, revision: { commit }, claim: about?.code === 0 ? about.stdout.toString() : undefined }
}

type GitInput = Omit<Extract<ReviewInput, { kind: 'git' }>, 'kind'>

async function readScope(scope: Scope, { target, index }: GitInput, place: string): Promise<Intake> {
  switch (target.kind) {
    case 'local': {
      const base = await headOrNothing(scope.git)
      return intakeOf(scope, await readUncommitted(scope.git, scope.pathspecs, base, await scope.choiceAt(base)), {
        base,
        title: 'Uncommitted changes',
        mode: 'local-review',
        ifNone: `No changes: everything in ${place} is committed. Review the branch, or the files themselves.`,
      })
    }
    case 'staged':
      return readStaged(scope, index)
    case 'branch':
      return readBranch(scope, target.base)
    case 'since':
      return readSince(scope, target.base)
    case 'commit':
      return readCommit(scope, target.rev)
    case 'range':
      return readRange(scope, target.range)
    case 'pr':
      return readPullRequest(scope, target.number)
  }
}

/** A `root` within the repository narrows the change to that folder, and paths then count from it. */
export async function readGit(
  input: GitInput,
  signal?: AbortSignal,
  root?: string,
  choose: (start: Pick<Intake, 'root' | 'prefix' | 'base'>) => Promise<Choice> = async () => NO_CHOICE,
): Promise<Intake> {
  const { cwd } = input
  const git = await openRepository(cwd, signal)
  if (!git) throw refusal(`${cwd} is not in a git repository. Choose a folder that is, or review the files themselves.`)
  const real = root ? `${await realpath(root)}/` : ''
  const prefix = real.startsWith(`${git.folder}/`) ? real.slice(git.folder.length + 1) : ''
  const place = resolve(git.folder, prefix)
  const named = await pathsFromTop(input.paths ?? [], cwd, git.folder, place)
  const places = named.length > 0 ? named : [prefix.slice(0, -1)]
  const pathspecs = places.includes('') ? [] : places.map((path) => `:(literal)${path}`)
  const fromRoot = (path: string) => posix.relative(`/${prefix}`, `/${path}`)
  const choiceAt = memoize(async (base: string) => renaming(await choose({ root: place, prefix, base }), fromRoot))
  const read = await readScope({ git, choiceAt, pathspecs, named }, input, place)
  const base = read.base ?? read.revision?.base ?? read.revision?.commit
  const intake = siftChanges(read, (base ? await choiceAt(base) : NO_CHOICE).includes)
  const within = <T extends Change>(changes: readonly T[]) =>
    changes
      .filter(({ path }) => path.startsWith(prefix) && places.some((one) => isAtOrUnder(path, one)))
      .map((one) => renamed(one, (path) => path.slice(prefix.length)))
  return { ...intake, base, root: place, prefix, files: within(intake.files), skipped: within(intake.skipped) }
}
