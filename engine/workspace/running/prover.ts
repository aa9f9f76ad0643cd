import { mkdir, realpath, rm, writeFile } from 'node:fs/promises'
import { dirname, join, parse, posix } from 'node:path'
import { memoize, once, words } from 'es-toolkit'
import pLimit from 'p-limit'
import { projectOf } from '../../../platform/project-copy/project'
import { runSandboxed, shellWord } from '../../../platform/sandbox/sandbox'
import { whyNoSandbox } from '../../../platform/sandbox/self-test'
import { CrosscheckError, messageOf } from '../../../shared/errors'
import type { Report } from '../../../shared/finding'
import { splitLines } from '../../../shared/lines'
import type { Program, Trial } from '../../../shared/proof'
import type { Plan, SourceFile } from '../../../shared/source'
import { enclosingProject } from '../enclosing-project'
import type { Workspace } from '../workspace'
import { go } from './go'
import type { Language } from './language'
import { node } from './node'
import { type Checkout, ProjectCopy } from './project-copy'
import { python } from './python'
import { swift } from './swift'
import { trialOf } from './trial'

const LANGUAGES: Readonly<Record<string, Language>> = {
  python,
  javascript: node,
  typescript: node,
  tsx: node,
  jsx: node,
  go,
  swift,
}
const WORDS_IN_A_NAME = 4
/** Addresses and timings, which would change the key of each call that is shown the output. */
const PASSING_DETAILS = / \(\d+\.\d+s\)|(?<=0x)[\da-f]{6,}|^coverage: .*/gm

export const languageOf = (file: SourceFile): Language | undefined => LANGUAGES[file.language]

export function programPathFor(file: SourceFile, { title }: Report): string {
  const { dir, name, ext } = parse(file.realPath ?? file.path)
  const about = words(title.toLowerCase().replace(/[^a-z0-9]+/g, ' ')).slice(0, WORDS_IN_A_NAME)
  return posix.join(dir, languageOf(file)?.fileName(name, ext, about.length > 0 ? about : ['case']) ?? '')
}

/** A statement outside every function runs as its file loads, and so does all of a file that has no function. */
function isAboutLoading({ text }: SourceFile, { lines }: Report): boolean {
  const FUNCTION = /\b(def|func|function|lambda|class)\b|=>/
  const line = lines && splitLines(text)[lines.line - 1]
  return !FUNCTION.test(text) || (typeof line === 'string' && /^\S/.test(line) && !FUNCTION.test(line))
}

/** Runs reproductions in the sandbox, one at a time. Nothing is copied or looked for until the first. */
export class Prover {
  readonly #inTurn = pLimit(1)
  #opened: ProjectCopy | undefined

  constructor(
    private readonly plan: Pick<Plan, 'files' | 'project'>,
    private readonly signal: AbortSignal,
  ) {}

  readonly #copy = once(async () => {
    const { files, project } = this.plan
    const paths = files.flatMap(({ disk }) => disk?.path ?? [])
    const root = project.root ?? (paths[0] && enclosingProject(paths[0]))
    const own = root ? await realpath(root) : null
    // This refuses the home folder. Only the root is copied, even where it is part of a repository.
    if (own) await projectOf(own, [])
    this.#opened = await ProjectCopy.of(own ? { root: own, workingFolder: '' } : null, true, this.signal)
    return this.#opened
  })

  readonly #toolchainFor = memoize(async (file: SourceFile) => {
    const root = (await this.#copy()).project?.root
    const folder = root && (file.disk ? await realpath(dirname(file.disk.path)) : join(root, dirname(file.path)))
    return languageOf(file)?.findToolchain(root && folder ? { root, folder } : null)
  })

  /** Null if a program about this file can be run. */
  async whyNot(file: SourceFile): Promise<string | null> {
    const language = languageOf(file)
    if (!language || file.cells)
      return 'Programs are run only for Python, JavaScript, TypeScript, Go and Swift source files.'
    if (file.status === 'deleted') return 'The change deletes this file.'
    if (file.change && !file.whole) return 'Only a part of this file was given. Review it with its project as the root.'
    try {
      const refusal = await whyNoSandbox()
      if (refusal) return refusal
      await (await this.#copy()).place([file])
      return (await this.#toolchainFor(file)) ? null : `It needs ${language.needs}, which was not found on the PATH.`
    } catch (error) {
      if (error instanceof CrosscheckError) return error.message
      this.signal.throwIfAborted()
      return `The project could not be copied (${messageOf(error)}).`
    }
  }

  /** Rejects only when aborted. */
  run(workspace: Workspace, finding: Report, program: Program): Promise<Trial> {
    const invalid = (reason: string): Trial => ({ outcome: 'invalid', reason, output: '', seconds: 0 })
    return this.#inTurn(async () => {
      const file = workspace.file(finding.file)
      const refusal = await this.whyNot(file)
      if (refusal) return invalid(refusal)
      try {
        const copy = await this.#copy()
        return await copy.with(workspace, this.signal, (checkout) =>
          this.#runIn(copy, checkout, file, finding, program),
        )
      } catch (error) {
        this.signal.throwIfAborted()
        return invalid(`It could not be set up (${messageOf(error)}).`)
      }
    })
  }

  async dispose(): Promise<void> {
    await this.#opened?.dispose()
  }

  async #runIn(
    copy: ProjectCopy,
    { folder, root, placed, tidy }: Checkout,
    file: SourceFile,
    finding: Report,
    { path, text }: Program,
  ) {
    const [language, toolchain] = [languageOf(file), await this.#toolchainFor(file)]
    const subject = placed.find((one) => one.file === file)?.path
    if (!language || !toolchain || !subject) throw new Error(`${file.path} is not in the copy`)
    const [scratch, program] = [join(folder, '.harness'), join(dirname(subject), posix.basename(path))]
    await Promise.all([mkdir(scratch), rm(program, { force: true })])
    await writeFile(program, text, { flag: 'wx' })

    const mustCall = !isAboutLoading(file, finding)
    const launch = await language.prepare({ root, scratch, cache: copy.cache, subject, program, mustCall }, toolchain)
    const run = await runSandboxed(launch.command.map((step) => step.map(shellWord).join(' ')).join(' && '), {
      folder,
      cwd: launch.cwd ?? root,
      writable: [copy.cache],
      hidden: copy.project ? [copy.project.root] : [],
      readable: [...copy.installed, ...toolchain.readable, ...(launch.readable ?? [])],
      env: { ...toolchain.env, ...launch.env },
      seconds: language.seconds,
      signal: this.signal,
    })
    const output = tidy(run.output.replace(PASSING_DETAILS, ''))
    return trialOf({ ...run, output }, await launch.observe(run), text, mustCall)
  }
}
