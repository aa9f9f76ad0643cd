import { setTimeout as sleep } from 'node:timers/promises'
import { ServerError } from './server'

const WAITS_MS = [500, 1500]
const LONGEST_WAIT_MS = 60_000
/** How long calls fail unsent after a failure that would be slow, or rude, to repeat. */
const REST_MS = 5000

/** Retries for all calls to one server, so that they need not each find out that it is dead. */
export class Retries {
  /** The failure that a call gave up on, until the server is heard from again. */
  #outage: { readonly error: ServerError; readonly restUntil: number } | undefined
  #heardAt = Number.NEGATIVE_INFINITY

  constructor(private readonly timeoutMs: number) {}

  /** `attempt` calls `heard` on each piece of an answer. An answer that has begun is not started again. */
  async run<Result>(attempt: (heard: () => void) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    let begun = false
    const heard = () => {
      begun = true
      this.#heardAt = Date.now()
      this.#outage = undefined
    }
    for (let tries = 0; ; tries++) {
      if (this.#outage && Date.now() < this.#outage.restUntil) throw this.#outage.error
      try {
        return await attempt(heard)
      } catch (error) {
        if (!(error instanceof ServerError) || error.trouble === 'refused' || error.trouble === 'final') throw error
        if (error.trouble === 'silent') {
          // A server that is answering other calls has only kept this one waiting.
          if (Date.now() - this.#heardAt > this.timeoutMs / 2) throw this.#giveUp(error, REST_MS)
          throw error
        }
        if (begun) throw error
        const asked = error.retryAfterMs
        if (asked !== undefined && asked > LONGEST_WAIT_MS) {
          const message = `${error.message} It asks for a wait of ${Math.ceil(asked / 1000)} s.`
          throw this.#giveUp(new ServerError('busy', message), asked)
        }
        const backoff = WAITS_MS[tries]
        if (backoff === undefined || (this.#outage && asked === undefined)) throw this.#giveUp(error, asked ?? 0)
        await sleep(asked ?? backoff, undefined, { signal })
      }
    }
  }

  #giveUp(error: ServerError, restMs: number): ServerError {
    this.#outage = { error, restUntil: Date.now() + restMs }
    return error
  }
}
