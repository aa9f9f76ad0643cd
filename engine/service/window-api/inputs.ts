import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, relative, resolve, sep } from 'node:path'
import { uniq } from 'es-toolkit'
import type { ModelLibrary } from '../../../models/library/library'
import { describeRepository, type RepositorySummary } from '../../../platform/git/repository'
import { isWithin } from '../../../platform/paths'
import type { GrantedFolder, Opened, OpenedFile, PageRequest, Selection } from '../../../shared/api/inputs'
import { revisedText } from '../../../shared/edit'
import { CrosscheckError } from '../../../shared/errors'
import type { GitTarget, ReviewInput, ReviewRequest } from '../../../shared/request'
import { ENDPOINT } from '../../../shared/settings'
import type { ReviewState } from '../../../shared/state'
import { readTextFile, refuseUnreadable } from '../../intake/read-file'
import { enclosingProject, enclosingRepository } from '../../workspace/enclosing-project'
import type { Desktop } from './desktop'
import { Grants } from './grants'

const TEST_SECONDS = 300
const isWeights = (name: string) => /\.(gguf|safetensors)$/i.test(name)

/** Weights that cannot be run count too, so that the library explains why. A repository that holds some is code. */
async function holdsWeights(path: string): Promise<boolean> {
  const names = await readdir(path).catch((): string[] => [])
  return isWeights(path) || (names.some(isWeights) && !names.includes('.git'))
}

/** Null for what the editor cannot show. If it cannot be reviewed either, the preview says why. */
async function textOf(path: string): Promise<OpenedFile | null> {
  if (/\.(pdf|ipynb)$/i.test(path)) return null
  const read = await readTextFile(path).catch(() => null)
  return read?.text ? { name: basename(path), text: read.text } : null
}

function folderAround(paths: readonly string[]): string {
  let folder = dirname(paths[0] ?? sep)
  while (paths.some((path) => !isWithin(folder, dirname(path)))) folder = dirname(folder)
  return folder
}

function likelyTarget({ hasUncommitted, branch, defaultBranch }: RepositorySummary): GitTarget | null {
  if (hasUncommitted) return { kind: 'local' }
  const isOnDefault = !defaultBranch || defaultBranch === branch || defaultBranch.endsWith(`/${branch}`)
  return isOnDefault ? null : { kind: 'branch' }
}

/** A diff or a notebook is not the text that was reviewed, so it comes back as it was pasted. */
function revisedPaste(pasted: string, { plan, edits }: ReviewState): string {
  const files = plan?.files ?? []
  const [first] = files
  if (!first || files.some(({ text }) => text !== pasted.replace(/^\uFEFF/, ''))) return pasted
  // The files of a chat answer share one text.
  const allEdits = edits.map((edit) => ({ ...edit, file: first.path }))
  return revisedText(first, allEdits)
}

/** Absolute paths, and the folder from which they are named. */
interface Chosen {
  readonly paths: string[]
  readonly folder: string
  /** Set if the paths are one folder. */
  readonly onlyFolder: string | undefined
  readonly isRepository: boolean
  /** Of the repository that holds them all. */
  readonly repositoryTop: string | null
}

/** Turns what the user picks or drops into grants, and the page's requests back into paths. */
export class Inputs {
  readonly #selections = new Grants<Chosen>()
  readonly #projects = new Grants<string>()

  constructor(
    private readonly library: ModelLibrary,
    private readonly desktop: Pick<Desktop, 'noteRecent'>,
  ) {}

  /** Only for absolute paths that came from the user. A model is put in use; anything else is granted. */
  async open(paths: string[]): Promise<Opened> {
    const [first] = paths.toSorted()
    if (!first) throw new CrosscheckError('usage', 'Nothing was opened. Choose a file or a folder.')
    if (paths.length === 1 ? await holdsWeights(first) : paths.every(isWeights)) {
      await this.library.open(first)
      return { kind: 'model' }
    }
    const opened = await this.#choose(paths, folderAround(paths))
    if (paths.length === 1) this.desktop.noteRecent(first)
    return opened
  }

  /** Takes any folder of a repository. */
  async openRepository(path: string): Promise<Opened> {
    const repository = await describeRepository(path)
    if (!repository) {
      const remedy = 'Choose a folder that is, or open it to review the files themselves.'
      throw new CrosscheckError('input', `${path} is not in a git repository, or git is not installed. ${remedy}`)
    }
    this.desktop.noteRecent(repository.root)
    const selection = this.#select([repository.root], dirname(repository.root), { repository })
    return { kind: 'chosen', selection, target: likelyTarget(repository) ?? { kind: 'local' }, project: null }
  }

  /** The user chose these when the review was made. */
  async reopen(review: ReviewState): Promise<Opened> {
    if (!review.request) throw new CrosscheckError('usage', 'That review has no input. Start a new one.')
    const { input, root } = review.request
    if (input.kind === 'git') {
      const opened = await this.openRepository(input.cwd)
      return opened.kind === 'chosen' ? { ...opened, target: input.target } : opened
    }
    const folder = resolve((input.kind === 'paths' && input.cwd) || '.')
    const project = root ? this.#grantFolder(resolve(folder, root)) : null
    if (input.kind === 'paste') {
      return { kind: 'text', file: { name: input.name ?? '', text: revisedPaste(input.text, review) }, project }
    }
    const paths = input.paths.map((path) => resolve(folder, path))
    const opened = await this.#choose(paths, folder)
    return { ...opened, target: null, project: project ?? opened.project }
  }

  join(grants: readonly string[]): Promise<Opened> {
    const paths = uniq(grants.flatMap((grant) => this.pathsOf(grant)))
    return this.#choose(paths, folderAround(paths))
  }

  async remove(grant: string, index: number): Promise<Opened | null> {
    const paths = this.pathsOf(grant).filter((_, at) => at !== index)
    return paths.length > 0 ? this.#choose(paths, folderAround(paths)) : null
  }

  pathsOf(selection: string): string[] {
    return this.#selections.redeem(selection).paths
  }

  folderOf(project: string): string {
    return this.#projects.redeem(project)
  }

  /** Only for what `pathsOf` and `folderOf` once gave, and the host itself has kept. */
  async grantAgain(paths: string[], project: string | null) {
    const opened = paths.length > 0 ? await this.#choose(paths, folderAround(paths)) : null
    return { selection: opened?.selection ?? null, project: project ? this.#grantFolder(project) : null }
  }

  /** The test command in it has not been confirmed yet. */
  requestOf({ input: asked, project, testCommand: command, ...settings }: PageRequest): ReviewRequest {
    const root = project === undefined ? undefined : this.#projects.redeem(project)
    if (asked.kind === 'paste') {
      if (command) throw new CrosscheckError('usage', 'A test command needs files. Open them, or remove the command.')
      return { ...settings, input: asked, root }
    }
    const chosen = this.#selections.redeem(asked.grant)
    const { paths, folder, onlyFolder } = chosen
    // So that the patch applies at the repository's root, whether or not the rest of it may be read.
    const cwd = chosen.repositoryTop ?? folder
    const input: ReviewInput =
      asked.kind === 'files' ? { kind: 'paths', paths, cwd } : changesIn(chosen, asked.target, asked.paths)
    const test = command ? { command, cwd: root ?? onlyFolder ?? folder, seconds: TEST_SECONDS } : undefined
    // A folder is its own root, unless the project around it may be read.
    const patchPrefix = (!root && onlyFolder && chosen.repositoryTop && relative(cwd, onlyFolder)) || undefined
    return { ...settings, input, root, test, patchPrefix }
  }

  async #choose(paths: string[], folder: string): Promise<Extract<Opened, { kind: 'chosen' }>> {
    const only = paths.length === 1 ? paths[0] : undefined
    const isFolder = only !== undefined && (await stat(only).catch(refuseUnreadable(only))).isDirectory()
    // A repository that git refuses can still be reviewed as files.
    const around = isFolder ? await describeRepository(only).catch(() => null) : null
    const repository = only && around?.root === (await realpath(only)) ? around : null
    const file = only && !isFolder ? await textOf(only) : null
    const project = enclosingProject(only ?? folderAround(paths))
    const repositoryTop = enclosingRepository(only ?? folderAround(paths))
    return {
      kind: 'chosen',
      selection: this.#select(paths, folder, { file, repository, isFolder, repositoryTop }),
      target: repository && likelyTarget(repository),
      project: project && project !== only ? this.#grantFolder(project) : null,
      usesProject: repositoryTop !== null && repositoryTop !== only && (await this.#isModelLocal()),
    }
  }

  async #isModelLocal(): Promise<boolean> {
    const { inUse, endpoint } = await this.library.state()
    return inUse === ENDPOINT ? endpoint?.leavesMachine === false : inUse !== null
  }

  #select(
    paths: string[],
    folder: string,
    { file = null, repository = null, isFolder = true, repositoryTop = null }: Contents,
  ): Selection {
    const onlyFolder = isFolder ? paths[0] : undefined
    const grant = this.#selections.give({ paths, folder, onlyFolder, isRepository: repository !== null, repositoryTop })
    return { grant, folder, names: paths.map((path) => relative(folder, path) || path), file, repository }
  }

  #grantFolder(folder: string): GrantedFolder {
    return { grant: this.#projects.give(folder), folder }
  }
}

type Contents = Partial<Pick<Selection, 'file' | 'repository'>> &
  Partial<Pick<Chosen, 'repositoryTop'>> & { readonly isFolder?: boolean }

function changesIn({ onlyFolder: cwd, isRepository }: Chosen, target: GitTarget, paths?: string[]): ReviewInput {
  if (!cwd || !isRepository) throw new CrosscheckError('usage', 'Only a repository has changes to review. Open one.')
  return { kind: 'git', cwd, target, paths }
}
