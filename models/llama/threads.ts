import { availableParallelism, cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { CrosscheckError } from '../../shared/errors'

const SAMPLE_MS = 200

/** The most threads to use: CROSSCHECK_THREADS, or undefined if that is not set. */
export function requestedThreads(): number | undefined {
  const value = process.env.CROSSCHECK_THREADS
  if (!value) return undefined
  const threads = z.coerce.number().int().positive().safeParse(value)
  if (threads.success) return threads.data
  throw new CrosscheckError('usage', `CROSSCHECK_THREADS is "${value}". Set it to a whole number above 0, or unset it.`)
}

/** llama.cpp's threads spin while they wait for each other, so one more than there are free cores stalls them all. */
export async function freeCores(): Promise<number> {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0)
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0)
  const before = { idle: idleMs(), busy: busyMs() }
  await sleep(SAMPLE_MS)
  const idle = idleMs() - before.idle
  const total = idle + busyMs() - before.busy
  // Some sandboxes report no processor times at all.
  const free = total > 0 ? Math.round((cpus().length * idle) / total) : Number.POSITIVE_INFINITY
  return Math.max(1, Math.min(availableParallelism(), free))
}
