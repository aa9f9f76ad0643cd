import { delimiter, dirname, join } from 'node:path'
import { environmentFor, importPathFor, redirect } from '../../../platform/project-copy/environment'
import { type CopiedProject, projectOf } from '../../../platform/project-copy/project'
import { runCommand } from '../../../platform/run-command'
import { runSandboxed } from '../../../platform/sandbox/sandbox'
import { whyNoSandbox } from '../../../platform/sandbox/self-test'
import { TOOLCHAINS, trustedFolders } from '../../../platform/sandbox/toolchains'
import { messageOf } from '../../../shared/errors'
import type { TestRun } from '../../../shared/events'
import type { ReviewRequest } from '../../../shared/request'
import type { SourceFile } from '../../../shared/source'
import type { Workspace } from '../workspace'
import { type Checkout, ProjectCopy } from './project-copy'

type Test = NonNullable<ReviewRequest['test']>

/** A whole suite, with its workers and compilers, needs more than one short program. */
const MEMORY_BYTES = 8 * 2 ** 30

/** Runs the user's test command on versions of the reviewed files: in the sandbox, or else with the user's rights. */
export class TestRunner {
  private constructor(
    private readonly test: Test,
    private readonly project: CopiedProject,
    private readonly copy: ProjectCopy,
    private readonly isSandboxed: boolean,
  ) {}

  static async open(
    test: Test,
    files: readonly SourceFile[],
    signal: AbortSignal,
    isSandboxed = false,
  ): Promise<TestRunner> {
    const project = await projectOf(
      test.cwd,
      files.flatMap(({ disk }) => disk?.path ?? []),
    )
    const copy = await ProjectCopy.of(project, isSandboxed, signal)
    await copy.place(files).catch(async (error) => {
      await copy.dispose()
      throw error
    })
    return new TestRunner(test, project, copy, isSandboxed)
  }

  /** Rejects only when aborted. */
  async run(workspace: Workspace, signal: AbortSignal): Promise<TestRun> {
    const refusal = this.isSandboxed && (await whyNoSandbox())
    if (refusal) return { outcome: 'error', output: refusal, seconds: 0 }
    try {
      return await this.copy.with(workspace, signal, async (checkout) => {
        const run = await this.#runIn(checkout, signal)
        return { ...run, output: checkout.tidy(run.output) }
      })
    } catch (error) {
      signal.throwIfAborted()
      return { outcome: 'error', output: `The project could not be copied (${messageOf(error)}).`, seconds: 0 }
    }
  }

  dispose(): Promise<void> {
    return this.copy.dispose()
  }

  async #runIn({ folder, root: copied, placed }: Checkout, signal: AbortSignal): Promise<TestRun> {
    const { root, workingFolder } = this.project
    const command = redirect(this.test.command, root, copied)
    const written = placed.map(({ path }) => path)
    const setting = { cwd: join(copied, workingFolder), seconds: this.test.seconds, signal }
    if (!this.isSandboxed) return runCommand(command, { ...setting, env: environmentFor(root, copied, written) })

    const place = { root, folder: join(root, workingFolder) }
    const tools = (await Promise.all(Object.values(TOOLCHAINS).map((find) => find(place)))).flatMap(
      (tool) => tool ?? [],
    )
    const folders = [...tools.map(({ program }) => dirname(program)), ...(await trustedFolders(place))]
    const { cache, installed } = this.copy
    return runSandboxed(command, {
      ...setting,
      folder,
      memoryBytes: MEMORY_BYTES,
      hidden: [root],
      writable: [cache],
      readable: [...installed, ...tools.flatMap(({ readable }) => readable)],
      env: {
        ...Object.assign({}, ...tools.map(({ env }) => env)),
        PATH: folders.join(delimiter),
        PYTHONPATH: importPathFor(written).join(delimiter),
        GOCACHE: cache,
      },
    })
  }
}
