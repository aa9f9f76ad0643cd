import { memoize, once, uniq } from 'es-toolkit'
import type { Edit } from '../../shared/edit'
import { toLf } from '../../shared/lines'
import type { Plan, SourceFile } from '../../shared/source'
import { type Draft, draftOf } from './draft'
import { type FileList, isSecret } from './listing'
import { isSource, ProjectFiles, type Sources, withoutLongLines } from './project-files'
import type { ProjectFile } from './search'

interface Submitted {
  /** Those under review, and those that have been opened for an edit. */
  readonly files: Map<string, SourceFile>
  /** Those under review, by their paths in the project. */
  readonly inProject: ReadonlyMap<string, SourceFile>
  readonly project: ProjectFiles | null
}

/**
 * The code at the revision under review, with some edits laid over it. A file under review comes from the plan, and any
 * other from the project. It never changes: other edits make another workspace.
 */
export class Workspace {
  private constructor(
    private readonly submitted: Submitted,
    readonly edits: readonly Edit[],
  ) {}

  /** `opened` are the files beside those under review that earlier edits have changed, as they were then. */
  static of(
    { files, project: { root, revision } }: Pick<Plan, 'files' | 'project'>,
    signal: AbortSignal,
    opened: readonly SourceFile[] = [],
  ): Workspace {
    const workspace = Workspace.over(files, root === null ? null : new ProjectFiles(root, revision, signal))
    for (const file of opened) workspace.submitted.files.set(file.path, file)
    return workspace
  }

  static over(files: readonly SourceFile[], project: ProjectFiles | null): Workspace {
    const inProject = new Map(files.map((file) => [file.realPath ?? file.path, file]))
    return new Workspace({ files: new Map(files.map((file) => [file.path, file])), inProject, project }, [])
  }

  withEdits(edits: readonly Edit[]): Workspace {
    return edits === this.edits ? this : new Workspace(this.submitted, edits)
  }

  /** Null if there is nothing to see but the files under review. */
  get project(): Pick<ProjectFiles, 'root' | 'revision'> | null {
    return this.submitted.project
  }

  /** A file under review or opened, as submitted. */
  file(path: string): SourceFile {
    const file = this.submitted.files.get(path)
    if (!file) throw new Error(`${path} is not under review.`)
    return file
  }

  /** The files that are under review or edited. */
  filesInPlay(): SourceFile[] {
    return [...this.#own().values()]
  }

  /** Any file that a model may see, for an edit to change. Null if there is none at that path. */
  async open(path: string): Promise<SourceFile | null> {
    const { files, inProject, project } = this.submitted
    const known = () => files.get(path) ?? inProject.get(path) ?? null
    const opened = !known() && (await this.list()).paths.includes(path) && (await project?.open(path))
    if (opened && !known()) files.set(path, opened)
    return known()
  }

  /** A file under review, with the edits. */
  readonly draft: (path: string) => Draft = memoize((path: string) => draftOf(this.file(path), this.edits))

  /** Whether only a part of a file was submitted. Reading it then gives the project's copy, which may differ. */
  isKnownInPart(path: string): boolean {
    return this.submitted.inProject.has(path) && !this.#replaces(path)
  }

  isDeleted(path: string): boolean {
    return this.submitted.inProject.get(path)?.status === 'deleted'
  }

  readonly list = once(async (): Promise<FileList> => {
    const { paths = [], cut = false } = (await this.submitted.project?.list()) ?? {}
    return { paths: uniq([...this.#ownPaths(), ...paths.filter((path) => !this.#replaces(path))]), cut }
  })

  /** For a path that is listed. Null if it is not text, is too large, or is private. */
  async read(path: string): Promise<ProjectFile | null> {
    return this.#ownFile(path) ?? this.submitted.project?.read(path) ?? null
  }

  /** All the source code that can be searched. */
  readonly sources = once(async () => this.#laidOver(await this.submitted.project?.sources(), isSource))
  /** All other text. */
  readonly others = once(async () => this.#laidOver(await this.submitted.project?.others(), (path) => !isSource(path)))

  #laidOver({ files, cut }: Sources = { files: [], cut: false }, isWanted: (path: string) => boolean): Sources {
    const own = this.#ownPaths().flatMap((path) => (isWanted(path) && this.#ownFile(path)) || [])
    return { files: [...own.map(withoutLongLines), ...files.filter(({ path }) => !this.#replaces(path))], cut }
  }

  /** The files that are under review or edited, by their paths in the project. */
  readonly #own = once(() => {
    const edited = this.edits
      .map(({ file }) => this.file(file))
      .filter(({ path, realPath = path }) => !this.submitted.inProject.has(realPath))
    return new Map([...this.submitted.inProject, ...edited.map((file) => [file.path, file] as const)])
  })

  #replaces(path: string): boolean {
    const file = this.#own().get(path)
    return Boolean(file?.whole || file?.status === 'deleted')
  }

  #ownPaths(): string[] {
    return [...this.#own()].flatMap(([path, { whole }]) => (whole && !isSecret(path) ? path : []))
  }

  #ownFile(path: string): ProjectFile | undefined {
    const file = this.#own().get(path)
    return file?.whole ? { path, text: toLf(this.draft(file.path).text), language: file.language } : undefined
  }
}
