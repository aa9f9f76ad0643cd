import { execFile } from 'node:child_process'
import { delimiter } from 'node:path'
import prettyBytes from 'pretty-bytes'
import { CrosscheckError } from '../../shared/errors'
import { MAX_DIFF_BYTES } from '../../shared/limits'
import { findIn, foldersOf } from '../programs'

const TIME_LIMIT_SECONDS = 120
/** A listing of a whole repository can be much longer than any change that is reviewed. */
const MOST_LISTING_BYTES = 256 * 2 ** 20
/** An app opened from Finder has no shell's PATH. */
const MAC_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin']

/** A folder that came as an archive brings its own `.git/config`, in which each of these can name a program. */
const SAFE_SETTINGS = {
  // Empty is off in every version; git 2.35 would run a program named `false`.
  'core.fsmonitor': '',
  'core.hooksPath': '/dev/null',
  // With GIT_OPTIONAL_LOCKS, the index is never written, which is what starts the hooks named in the configuration.
  'diff.autoRefreshIndex': 'false',
  'safe.bareRepository': 'explicit',
}
const SAFE_VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' }
const SAFE_DIFF = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--submodule=short']

const SAFE_LOG = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
  '--no-follow',
  '--no-color',
  '--encoding=UTF-8',
]

/** The same output whatever the user has configured. */
const PLAIN_SETTINGS = { 'core.quotePath': 'true', 'diff.suppressBlankEmpty': 'false' }
const PLAIN_VARIABLES = { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' }
const PLAIN_DIFF = ['--no-color', '--no-relative', '--src-prefix=a/', '--dst-prefix=b/', '-O/dev/null']

interface RunOptions {
  readonly input?: string
  /** Exit codes other than 0 that are an answer, not a failure. */
  readonly expect?: readonly number[]
  readonly maxBytes?: number
}

export interface Output {
  readonly code: number
  readonly stdout: Buffer
  readonly stderr: string
}

const searchFolders = (): string[] => [
  ...foldersOf(process.env.PATH),
  ...(process.platform === 'darwin' ? MAC_FOLDERS : []),
]

export const findProgram = (name: 'git' | 'gh'): Promise<string | null> => findIn(searchFolders(), name)

/** Settings go by the environment, which `gh` passes on to git, and where a name may hold `=`. */
function environmentWith(settings: Readonly<Record<string, string>>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:GIT_|GH_FORCE_TTY$)/.test(name))
  const entries = Object.entries({ ...SAFE_SETTINGS, ...PLAIN_SETTINGS, ...settings })
  const numbered = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    ...Object.fromEntries([...inherited, ...numbered]),
    ...SAFE_VARIABLES,
    ...PLAIN_VARIABLES,
    GIT_CONFIG_COUNT: String(entries.length),
    PATH: searchFolders().join(delimiter),
  }
}

/** The only way that git or `gh` is run. It runs nothing that the repository has configured, and writes nothing. */
export class Git {
  private constructor(
    private readonly program: string,
    readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
    /** The names of the filters that are configured, and are not run. */
    readonly filters: readonly string[],
    readonly signal?: AbortSignal,
  ) {}

  static async in(folder: string, signal?: AbortSignal): Promise<Git> {
    const program = await findProgram('git')
    if (!program) {
      throw new CrosscheckError(
        'input',
        'Git is not installed. Install it (on a Mac: xcode-select --install), or review the files or a saved diff.',
      )
    }
    const reader = new Git(program, folder, environmentWith({}), [], signal)
    const settings = (await reader.text(['config', '-z', '--name-only', '--list'])).split('\0')
    // Git before 2.31 ignores settings in the environment.
    if (!(await reader.takesSettings())) {
      throw new CrosscheckError('input', 'This git is too old to be run safely. Install git 2.31 or later.')
    }
    // No switch turns filters off, so each is blanked by name.
    const filters = settings.flatMap((name) => /^filter\.(.*)\.(?:clean|smudge|process)$/s.exec(name)?.[1] ?? [])
    const blanks = filters.flatMap((filter) =>
      ['clean', 'smudge', 'process', 'required'].map((key) => [`filter.${filter}.${key}`, '']),
    )
    if (filters.some((filter) => filter.includes('\uFFFD'))) {
      throw new CrosscheckError(
        'input',
        `${folder} has a git filter that cannot be switched off. Review a fresh clone.`,
      )
    }
    return new Git(program, folder, environmentWith(Object.fromEntries(blanks)), filters, signal)
  }

  private async takesSettings(): Promise<boolean> {
    const [major = 0, minor = 0] = (await this.text(['version'])).match(/\d+/g)?.map(Number) ?? []
    return major > 2 || minor >= 31
  }

  /** The same repository, from another of its folders. */
  at(folder: string): Git {
    return new Git(this.program, folder, this.env, this.filters, this.signal)
  }

  /** The same repository, with the index that git names to a hook in place of its usual one. */
  withIndex(path: string): Git {
    return new Git(this.program, this.folder, { ...this.env, GIT_INDEX_FILE: path }, this.filters, this.signal)
  }

  async run([command = '', ...rest]: readonly string[], options: RunOptions = {}): Promise<Output> {
    const switches = { diff: [...SAFE_DIFF, ...PLAIN_DIFF], log: SAFE_LOG }[command] ?? []
    const output = await this.start(this.program, ['--no-pager', command, ...switches, ...rest], options)
    if (output.code === 0 || options.expect?.includes(output.code)) return output
    throw this.failure(command, output)
  }

  failure(command: string, { stderr }: Output): CrosscheckError {
    return new CrosscheckError('input', `git ${command} failed in ${this.folder}. Git says: ${stderr}`)
  }

  /** Standard output without its last line end. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '')
  }

  /** For commands given `-z`. */
  async list(args: readonly string[]): Promise<string[]> {
    return (await this.text(args, { maxBytes: MOST_LISTING_BYTES })).split('\0').filter(Boolean)
  }

  /** Null if `gh` is not installed. */
  async gh(args: readonly string[]): Promise<Output | null> {
    const program = await findProgram('gh')
    return program ? this.start(program, args, {}) : null
  }

  private start(program: string, args: readonly string[], options: RunOptions): Promise<Output> {
    const { input, maxBytes: maxBuffer = MAX_DIFF_BYTES } = options
    const { folder: cwd, env, signal } = this
    return new Promise((resolve, reject) => {
      const refuse = (message: string) => reject(new CrosscheckError('input', message))
      const settings = { cwd, env, signal, maxBuffer, timeout: TIME_LIMIT_SECONDS * 1000, encoding: 'buffer' } as const
      const child = execFile(program, args, settings, (error, stdout, stderr) => {
        const code = error ? error.code : 0
        if (signal?.aborted) reject(signal.reason)
        else if (typeof code === 'number') resolve({ code, stdout, stderr: stderr.toString().trim() })
        else if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
          refuse(`The change is over the limit of ${prettyBytes(maxBuffer, { binary: true })}. Review a part of it.`)
        } else if (error?.killed) refuse(`${program} gave no answer in ${TIME_LIMIT_SECONDS} s. Review a saved diff.`)
        else refuse(`${program} could not be run: ${error?.message}`)
      })
      // A program that exits early closes the pipe, and its exit code says why.
      child.stdin?.on('error', () => {}).end(input)
    })
  }
}
