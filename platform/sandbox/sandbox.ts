import { mkdir, realpath } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '../../shared/errors'
import type { TestRun } from '../../shared/events'
import { dataFolder } from '../data-folder'
import { runCommand, type Setting } from '../run-command'
import { importUnpacked, packageFolder } from '../unpacked'

export interface Confinement extends Omit<Setting, 'env'> {
  /** The run's own folder. Its home and temporary folders are made there. */
  readonly folder: string
  /** Other folders that it may write in. */
  readonly writable?: readonly string[]
  /** Closed to it, like the home folder, the temporary folder and Crosscheck's data. */
  readonly hidden?: readonly string[]
  /** What it may read within those. */
  readonly readable?: readonly string[]
  /** Nothing else of this process's environment reaches it. */
  readonly env?: Readonly<Record<string, string>>
}

const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin'
const MEMORY_BYTES = 2 * 2 ** 30
/** In blocks of 1,024 bytes. */
const LARGEST_FILE = 2 ** 20
/** The library leaves these open for the program that it was made for. */
const OPEN_BY_DEFAULT = ['/tmp/claude', '/private/tmp/claude']

export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`

const existing = async (paths: readonly string[]): Promise<string[]> =>
  (await Promise.all(paths.map((path) => realpath(path).catch(() => [])))).flat()

export const sandboxLibrary = async () =>
  (await importUnpacked<typeof import('@anthropic-ai/sandbox-runtime')>('@anthropic-ai/sandbox-runtime')).SandboxManager

/**
 * Runs a shell command with no network, under Seatbelt or bubblewrap. The library is never initialised, so it starts
 * no proxy for the command to ask. Call `whyNoSandbox` first. Rejects only when aborted.
 */
export async function runSandboxed(command: string, confinement: Confinement): Promise<TestRun> {
  const { folder, writable = [], hidden = [], readable = [], memoryBytes = MEMORY_BYTES, signal } = confinement
  const [HOME, TMPDIR] = [join(folder, '.home'), join(folder, '.tmp')]
  const env = { PATH: SYSTEM_PATH, LANG: 'en_US.UTF-8', CI: '1', NO_COLOR: '1', ...confinement.env, HOME, TMPDIR }
  const settings = Object.entries(env).map(([name, value]) => shellWord(`${name}=${value}`))
  const inner = `ulimit -c 0 -f ${LARGEST_FILE}; exec /usr/bin/env -i ${settings.join(' ')} /bin/sh -c ${shellWord(command)}`
  try {
    await Promise.all([HOME, TMPDIR].map((own) => mkdir(own, { recursive: true })))
    const library = await sandboxLibrary()
    const filesystem = {
      denyRead: await existing([homedir(), tmpdir(), dataFolder(), ...hidden]),
      allowRead: [folder, ...writable, ...(await existing([...readable, libraryHelpers()]))],
      allowWrite: [folder, ...writable],
      denyWrite: await existing(OPEN_BY_DEFAULT),
    }
    const network = { allowedDomains: [], deniedDomains: [] }
    const wrapped = await library.wrapWithSandbox(inner, '/bin/bash', { network, filesystem }, signal)
    const outer = { ...confinement, memoryBytes, env: { PATH: process.env.PATH } }
    return await runCommand(wrapped, outer).finally(() => library.cleanupAfterCommand())
  } catch (error) {
    signal.throwIfAborted()
    return { outcome: 'error', output: `The sandbox could not be set up. ${messageOf(error)}`, seconds: 0 }
  }
}

/** On Linux the library starts a program of its own inside the sandbox, which may be installed in the home folder. */
export const libraryHelpers = (): string => join(packageFolder('@anthropic-ai/sandbox-runtime'), 'vendor')
