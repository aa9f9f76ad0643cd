import { once } from 'node:events'
import { dirname, extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { setFlagsFromString } from 'node:v8'
import { Worker } from 'node:worker_threads'
import prettyMs from 'pretty-ms'
import { unpacked } from '../unpacked'
import type { Job, Reply, Report } from './jobs'

export interface ThreadLimits {
  /** For one analyser on one file, loading included. */
  readonly jobMs: number
  readonly idleMs: number
  readonly memoryBytes: number
}

function workerPath(): string {
  // ast-grep opens its grammars by path, which works only from outside the app's archive.
  const here = unpacked(fileURLToPath(import.meta.url))
  // A bundle has its worker beside it. Run from source, this module borrows the command's.
  return extname(here) === '.ts'
    ? join(dirname(here), '../../out/cli/analyser-worker.js')
    : join(dirname(here), `analyser-worker${extname(here)}`)
}

/** A worker that starts when needed and is replaced after any trouble. It takes one job at a time. */
export class AnalyserThread {
  readonly #limits: ThreadLimits
  #worker: Worker | undefined
  #idle: NodeJS.Timeout | undefined

  constructor(limits: ThreadLimits) {
    this.#limits = limits
  }

  async run(job: Job, signal: AbortSignal): Promise<Report> {
    signal.throwIfAborted()
    const { jobMs, idleMs, memoryBytes } = this.#limits
    clearTimeout(this.#idle)
    this.#worker ??= this.#start()
    const halt = new AbortController()
    const abort = () => halt.abort()
    // While a job runs, this timer is also what keeps the process alive.
    const deadline = setTimeout(abort, jobMs)
    signal.addEventListener('abort', abort)
    try {
      this.#worker.postMessage(job)
      const [reply] = (await once(this.#worker, 'message', { signal: halt.signal })) as [Reply]
      if (reply.memory > memoryBytes) void this.end()
      else this.#idle = setTimeout(() => this.end(), idleMs).unref()
      return reply.report
    } catch (error) {
      void this.end()
      throw halt.signal.aborted ? new Error(`it gave no answer in ${prettyMs(jobMs)}`) : error
    } finally {
      clearTimeout(deadline)
      signal.removeEventListener('abort', abort)
      this.#worker?.unref()
    }
  }

  async end(): Promise<void> {
    const worker = this.#worker
    this.#worker = undefined
    clearTimeout(this.#idle)
    await worker?.terminate()
  }

  #start(): Worker {
    // V8 would spend seconds of CPU optimising wasm that runs for milliseconds, and nothing could exit until it had
    // finished. In Electron, ending the worker meanwhile can hang the quit for good.
    setFlagsFromString('--wasm-tiering-budget=2000000000')
    const worker = new Worker(workerPath(), { execArgv: [] })
    // The job in hand reports the error. One that comes between jobs only costs the worker.
    return worker.on('error', () => {
      if (this.#worker === worker) void this.end()
    })
  }
}
