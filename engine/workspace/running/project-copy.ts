import { mkdir, mkdtemp, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { uniq } from 'es-toolkit'
import { leftoversIn, ownPrefix } from '../../../platform/leftovers'
import { isWithin } from '../../../platform/paths'
import { copyEntries } from '../../../platform/project-copy/copy'
import { type CopiedProject, refuseToCopy } from '../../../platform/project-copy/project'
import { type Entry, survey } from '../../../platform/project-copy/survey'
import { encodeText } from '../../../platform/text-encoding'
import { CrosscheckError, messageOf } from '../../../shared/errors'
import type { SourceFile } from '../../../shared/source'
import { codeOnly } from '../draft'
import { isSecret } from '../listing'
import type { Workspace } from '../workspace'

/** A reviewed file and its place in the copy. Through links, one file can have several. */
interface Placed {
  readonly file: SourceFile
  readonly path: string
}

/** One version of the code on disk, for one run. */
export interface Checkout {
  /** Holds `root`, and is removed after the run. */
  readonly folder: string
  readonly root: string
  /** The reviewed files, with absolute paths. */
  readonly placed: readonly Placed[]
  /** The end of an output, without the folder's name: that differs each time, and would change the key of a call. */
  tidy(output: string): string
}

const OUTPUT_CHARACTERS = 4000
const COPIES = 'crosscheck-proof'

/** A folder that a run made impossible to remove is left to the system. */
const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})

/** A stranger's link must not fetch a file from elsewhere into the sandbox. */
const maySandboxSee = (entry: Entry, root: string): boolean =>
  entry.path === '' ||
  entry.path.startsWith('../') ||
  (!isSecret(entry.path + (entry.kind === 'folder' ? '/' : '')) &&
    (entry.kind !== 'file' || isWithin(root, entry.source)))

/** The project is copied once, and each run gets a new copy of that, so that no run sees what another left. */
export class ProjectCopy {
  private constructor(
    /** Null if there are only the reviewed files. */
    readonly project: CopiedProject | null,
    private readonly entries: readonly Entry[],
    private readonly folder: string,
    private readonly isForSandbox: boolean,
  ) {}

  static async of(project: CopiedProject | null, isForSandbox: boolean, signal: AbortSignal): Promise<ProjectCopy> {
    let copy: ProjectCopy | undefined
    try {
      const all: Entry[] = project ? await survey(project.root, signal) : [{ kind: 'folder', path: '' }]
      const entries = project && isForSandbox ? all.filter((entry) => maySandboxSee(entry, project.root)) : all
      await Promise.all(leftoversIn(tmpdir(), COPIES).map(remove))
      const folder = await mkdtemp(join(await realpath(tmpdir()), ownPrefix(COPIES)))
      copy = new ProjectCopy(project, entries, folder, isForSandbox)
      await Promise.all([mkdir(copy.cache), copyEntries(entries, copy.#original, signal)])
      return copy
    } catch (cause) {
      await copy?.dispose()
      if (signal.aborted || cause instanceof CrosscheckError) throw cause
      const problem = `The project could not be copied (${messageOf(cause)}).`
      throw new CrosscheckError('storage', `${problem} Check that it can be read and that the disk has space.`, {
        cause,
      })
    }
  }

  /** Outlasts a run, for what a compiler would otherwise build again each time. */
  get cache(): string {
    return join(this.folder, 'cache')
  }

  /** The project's folders of installed packages, which the copy only links to. */
  get installed(): string[] {
    const root = this.project?.root ?? this.folder
    return uniq(
      this.entries.flatMap((entry) => {
        if (entry.kind !== 'link' || !entry.target.startsWith('/')) return []
        if (entry.path.startsWith('../')) return entry.target
        return /^.*?\/node_modules(?=\/)/.exec(entry.target)?.[0] ?? (isWithin(root, entry.target) ? entry.target : [])
      }),
    )
  }

  async with<Value>(
    workspace: Workspace,
    signal: AbortSignal,
    use: (checkout: Checkout) => Promise<Value>,
  ): Promise<Value> {
    const folder = await mkdtemp(join(this.folder, 'run-'))
    try {
      const root = join(folder, basename(this.#original))
      await copyEntries(this.entries, root, signal, this.#original)
      const placed = (await this.place(workspace.filesInPlay())).map(({ file, path }) => ({
        file,
        path: join(root, path),
      }))
      for (const { file, path } of placed) {
        if (file.status === 'deleted') await rm(path, { force: true })
        else await replace(path, encodeText(codeOnly(file, workspace.draft(file.path).text), file.disk?.mark ?? null))
      }
      const tidy = (output: string) =>
        output
          .replaceAll(`file://${root}`, root)
          .replaceAll(`${root}/`, '')
          .replaceAll(root, '.')
          .replaceAll(folder, '..')
          .trimEnd()
          .slice(-OUTPUT_CHARACTERS)
      return await use({ folder, root, placed, tidy })
    } finally {
      await remove(folder)
    }
  }

  /** Refuses a file that the copy does not hold. */
  async place(files: readonly SourceFile[]): Promise<Placed[]> {
    // The project's own file is better than a part of it, or than one whose secrets are masked.
    const isFit = ({ change, whole, status, secrets, adviceOnly }: SourceFile) =>
      status === 'deleted' || !this.project || !((change && !whole) || (secrets && adviceOnly && !this.isForSandbox))
    return (await Promise.all(files.filter(isFit).map((file) => this.#placesOf(file)))).flat()
  }

  /** Safe to call twice. */
  dispose(): Promise<void> {
    return remove(this.folder)
  }

  get #original(): string {
    return join(this.folder, 'original', basename(this.project?.root ?? 'project'))
  }

  async #placesOf(file: SourceFile): Promise<Placed[]> {
    const { project, entries } = this
    if (!file.disk || !project) {
      const workingFolder = project?.workingFolder ?? ''
      const named = join(workingFolder, file.path)
      const passesLink = entries.some(({ kind, path }) => kind === 'link' && named.startsWith(`${path}/`))
      const staysInside = !named.startsWith('../') && !passesLink
      if (!staysInside && file.status === 'deleted') return []
      return [{ file, path: staysInside ? named : join(workingFolder, basename(file.path)) }]
    }
    const source = await realpath(file.disk.path)
    const places = entries.filter((entry) => entry.kind === 'file' && entry.source === source)
    if (places.length > 0 || (this.isForSandbox && isSecret(basename(source))))
      return places.map(({ path }) => ({ file, path }))
    throw refuseToCopy(file.disk.path, 'is in a folder of packages or caches, which is not copied')
  }
}

/** Makes a new file, since the old one may be a link or read-only. */
async function replace(path: string, bytes: Uint8Array): Promise<void> {
  const old = await stat(path).catch(() => undefined)
  await mkdir(dirname(path), { recursive: true })
  await rm(path, { force: true })
  await writeFile(path, bytes, { mode: old?.mode })
}
