import { setTimeout as sleep } from 'node:timers/promises'
import { CrosscheckError } from '../../shared/errors'

export interface Patience {
  /** A connection that is silent for this long is given up. */
  readonly stallMs: number
  /** Doubles with each failure in a row. */
  readonly firstDelayMs: number
}

export const PATIENCE: Patience = { stallMs: 30_000, firstDelayMs: 500 }
/** Someone who is offline hears so within seconds; a download under way outlasts minutes without a network. */
const RETRIES = { atStart: 3, underWay: 10 }
const LONGEST_DELAY_MS = 30_000
const LONGEST_RETRY_AFTER_MS = 10 * 60_000

/** A failure that may pass. Its message is only the cause. */
export class Interruption extends Error {
  constructor(
    reason: string,
    readonly retryAfterMs = 0,
  ) {
    super(reason)
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted())
}

/** Counts the failures since the last progress, over all the requests of one download. */
export class Retries {
  private failures = 0
  private allowed = RETRIES.atStart

  constructor(
    private readonly signal: AbortSignal,
    private readonly onRetry: () => void,
    private readonly patience = PATIENCE,
  ) {}

  progressed(): void {
    this.failures = 0
    this.allowed = RETRIES.underWay
  }

  async run<T>(url: string, attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await attempt()
      } catch (error) {
        this.signal.throwIfAborted()
        if (!(error instanceof Interruption)) throw error
        const tooLong = error.retryAfterMs > LONGEST_RETRY_AFTER_MS
        if (tooLong || this.failures >= this.allowed) {
          const remedy = tooLong
            ? `It asks for a wait of ${Math.ceil(error.retryAfterMs / 60_000)} minutes: try again then.`
            : 'Check the connection and try again, or set HF_ENDPOINT to a mirror.'
          const message = `Could not download ${url} (${error.message}). ${remedy} What has arrived is kept.`
          throw new CrosscheckError('download', message, { cause: error })
        }
        this.onRetry()
        const delay = Math.min(this.patience.firstDelayMs * 2 ** this.failures++, LONGEST_DELAY_MS)
        await pause(Math.max(delay, error.retryAfterMs), this.signal)
      }
    }
  }
}
