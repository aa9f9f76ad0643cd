import { mkdir, statfs } from 'node:fs/promises'
import { dirname } from 'node:path'
import prettyBytes from 'pretty-bytes'
import { lock } from 'proper-lockfile'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { pause } from './retry'

/** The lock of a process that was killed lapses after this long. */
const STALE_MS = 10_000
const POLL_MS = 250
/** A download must not take the last bytes that the system has. */
const SPARE_BYTES = 200_000_000

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code

export async function checkSpace(folder: string, bytes: number): Promise<void> {
  if (bytes === 0) return
  const { bavail, bsize } = await statfs(folder)
  if (bavail * bsize >= bytes + SPARE_BYTES) return
  throw new CrosscheckError(
    'storage',
    `The download needs ${prettyBytes(bytes + SPARE_BYTES)} of free space in ${folder}, and there is only ` +
      `${prettyBytes(bavail * bsize)}. Free some space, or choose a models folder on another disk.`,
  )
}

/** Puts an error of the file system into words; any other is returned as it is. */
export function explainDiskError(error: unknown, folder: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error
  const full = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT'
  const message = full
    ? `The disk that holds ${folder} is full. Free some space and try again.`
    : `Could not write to ${folder} (${messageOf(error)}). Check that its disk is connected and that you may write ` +
      'there, or choose another models folder.'
  return new CrosscheckError('storage', `${message} What has arrived is kept.`, { cause: error })
}

interface LockOptions {
  readonly signal: AbortSignal
  /** Called again and again while another holds the lock; it may throw to give up. */
  readonly onWait: (waitedMs: number) => void | Promise<void>
}

/** Runs `work` while nobody else works in `directory`, which need not exist. */
export async function withDirectory<T>(
  directory: string,
  { signal, onWait }: LockOptions,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController()
  const forward = () => stop.abort(signal.reason)
  const onCompromised = () => {
    const message = `Another process took over ${directory}, or its disk went away. Try again: what has arrived is kept.`
    stop.abort(new CrosscheckError('storage', message))
  }
  let release: (() => Promise<void>) | undefined
  signal.addEventListener('abort', forward)
  try {
    signal.throwIfAborted()
    await mkdir(dirname(directory), { recursive: true })
    for (let waitedMs = 0; !release; waitedMs += POLL_MS) {
      try {
        release = await lock(directory, { realpath: false, stale: STALE_MS, update: 1000, onCompromised })
      } catch (error) {
        if (codeOf(error) !== 'ELOCKED') throw error
        await onWait(waitedMs)
        await pause(POLL_MS, signal)
      }
    }
    return await work(stop.signal)
  } catch (error) {
    stop.signal.throwIfAborted()
    throw explainDiskError(error, dirname(directory))
  } finally {
    signal.removeEventListener('abort', forward)
    // A lock that cannot be removed lapses by itself.
    await release?.().catch(() => {})
  }
}

/** For removal, which outwaits the lock of a killed process but not a download. */
export const UNLESS_IN_USE: LockOptions = {
  signal: new AbortController().signal,
  onWait(waitedMs) {
    if (waitedMs <= STALE_MS + 1000) return
    throw new CrosscheckError('storage', 'This model is being downloaded. Pause that download, then remove it.')
  },
}
