import { realpath, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import { isWithin } from '../paths'
import { findProgram, Git } from './git'

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop']

/** Git at the top of the work tree that holds the path, or null if there is none. */
export async function openRepository(path: string, signal?: AbortSignal): Promise<Git | null> {
  const real = await realpath(path).catch((cause) => {
    throw new CrosscheckError('input', `${path} does not exist or cannot be opened. Check the path.`, { cause })
  })
  const folder = (await stat(real)).isDirectory() ? real : dirname(real)
  const git = await Git.in(folder, signal)
  const found = await git.run(['rev-parse', '--show-toplevel'], { expect: [128] })
  if (found.code !== 0) {
    if (/not a git repository|must be run in a work tree|bare repository/.test(found.stderr)) return null
    throw git.failure('rev-parse', found)
  }
  const root = found.stdout.toString().replace(/\n$/, '')
  // `core.worktree` can name any folder, an ancestor too, so the top level must lead back to the same repository.
  const gitFolderOf = (from: Git) => from.text(['rev-parse', '--absolute-git-dir'], { expect: [128] })
  if (!isWithin(root, folder) || (await gitFolderOf(git)) !== (await gitFolderOf(git.at(root)))) {
    throw new CrosscheckError(
      'input',
      `The repository in ${path} names another folder as its work tree (core.worktree). Review a fresh clone of it.`,
    )
  }
  return git.at(root)
}

/** The commit's id, or null if the name is unknown. */
export async function commitOf(git: Git, name: string): Promise<string | null> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`]
  const id = await git.text(args, { expect: [1, 128] })
  return /^[0-9a-f]+$/.test(id) ? id : null
}

export const emptyTree = (git: Git): Promise<string> =>
  git.text(['hash-object', '-t', 'tree', '--no-filters', '--stdin'])

/** The last commit, or the empty tree while there is none. */
export const headOrNothing = async (git: Git): Promise<string> => (await commitOf(git, 'HEAD')) ?? emptyTree(git)

const shortName = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes)\//, '')

/** Null on a detached head. */
export const currentBranch = async (git: Git): Promise<string | null> =>
  shortName(await git.text(['symbolic-ref', '--quiet', 'HEAD'], { expect: [1] })) || null

export async function listBranches(git: Git): Promise<{ branches: string[]; defaultBranch: string | null }> {
  const args = ['for-each-ref', '--sort=-committerdate', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']
  const lines = (await git.text(args)).split('\n').filter(Boolean)
  const refs = lines.map((line) => line.split(' ').map(shortName))
  const branches = refs.flatMap(([name, target]) => (name && !target ? [name] : []))
  const remoteHeads = refs.flatMap(([name, target]) => (name?.endsWith('/HEAD') && target ? [target] : []))
  const usual = [...USUAL_DEFAULTS, await git.text(['config', 'init.defaultBranch'], { expect: [1] })]
  const candidates = [
    ...remoteHeads.filter((name) => name.startsWith('origin/')),
    ...remoteHeads,
    ...usual.flatMap((name) => [`origin/${name}`, name]),
  ]
  return { branches, defaultBranch: candidates.find((name) => branches.includes(name)) ?? null }
}

export const listUntracked = (git: Git, pathspecs: readonly string[] = []): Promise<string[]> =>
  git.list(['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs])

interface TreeEntry {
  readonly path: string
  readonly id: string
  /** `other` is a folder or a submodule. */
  readonly kind: 'file' | 'link' | 'other'
}

/** `100644 blob ID<tab>PATH` */
const TREE_ENTRY = /^(\d+) \w+ (\w+)\t(.*)$/s

/** All that a commit holds below git's folder, or only these paths. A final slash asks for what is directly inside. */
export async function listTree(git: Git, commit: string, only?: readonly string[]): Promise<TreeEntry[]> {
  const which = only ? [commit, '--', ...only.map((path) => `:(literal)${path}`)] : ['-r', commit]
  return (await git.list(['ls-tree', '-z', ...which])).map((entry) => {
    const [, mode = '', id = '', path = ''] = TREE_ENTRY.exec(entry) ?? []
    return { path, id, kind: mode.startsWith('100') ? 'file' : mode === '120000' ? 'link' : 'other' }
  })
}

const RECENT_COMMITS = 30

async function recentCommits(git: Git): Promise<RepositorySummary['commits']> {
  if (!(await commitOf(git, 'HEAD'))) return []
  const lines = await git.list(['log', '-z', `--max-count=${RECENT_COMMITS}`, '--format=%H %s', 'HEAD', '--'])
  return lines.map((line) => ({ id: line.slice(0, line.indexOf(' ')), subject: line.slice(line.indexOf(' ') + 1) }))
}

export interface RepositorySummary {
  readonly root: string
  readonly branch: string | null
  readonly defaultBranch: string | null
  /** Local and remote, the latest first. */
  readonly branches: string[]
  /** The latest first. */
  readonly commits: { id: string; subject: string }[]
  readonly hasUncommitted: boolean
}

/** Null if the folder is in no repository, or git is not installed. */
export async function describeRepository(folder: string): Promise<RepositorySummary | null> {
  const git = (await findProgram('git')) ? await openRepository(folder) : null
  if (!git) return null
  const [branch, branches, commits, changes] = await Promise.all([
    currentBranch(git),
    listBranches(git),
    recentCommits(git),
    git.list(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty']),
  ])
  return { root: git.folder, branch, ...branches, commits, hasUncommitted: changes.length > 0 }
}
