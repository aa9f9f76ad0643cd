import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { attempt } from 'es-toolkit'
import { messageOf } from '../shared/errors'
import type { TestRun } from '../shared/events'
import { describeBytes, LONGEST_TIMER_MS } from '../shared/limits'
import { ProcessTree } from './sandbox/process-tree'

export interface Setting {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly seconds: number
  /** For the command and its children together. */
  readonly memoryBytes?: number
  readonly signal: AbortSignal
}

const KEPT_CHARACTERS = 32_000
/** The shell's statuses for a command that it cannot execute, and for one that it cannot find. */
const NOT_RUN = [126, 127]
/** A process that left the group may hold the pipes open for ever. */
const DRAIN_MS = 500
const MEMORY_LOOK_MS = 150
/**
 * Runs `$1` beside a watcher, which kills the group when descriptor 3 closes: that is, when this process ends, even by
 * SIGKILL. The watcher is no child of the command, which may wait for all of its own.
 */
const WATCHED = '( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-'

/** Runs a shell command in a process group of its own, none of which outlives it. Rejects only when aborted. */
export async function runCommand(
  command: string,
  { cwd, env, seconds, memoryBytes, signal }: Setting,
): Promise<TestRun> {
  signal.throwIfAborted()
  const startedAt = performance.now()
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', command], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  })
  const closed = new Promise((resolve) => child.on('close', resolve))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS)
    })
  }

  const tree = memoryBytes && child.pid ? new ProcessTree(child.pid) : null
  const kill = async () => {
    await tree?.kill()
    // It fails if nothing of the group is left.
    attempt(() => child.pid && process.kill(-child.pid, 'SIGKILL'))
  }
  let outcome: TestRun['outcome'] | undefined
  let remark = ''
  const stop = (as: TestRun['outcome'], why = '') => {
    if (outcome) return
    ;[outcome, remark] = [as, why]
    void kill()
  }
  const watchMemory = async (tree: ProcessTree, most: number) => {
    while (!outcome) {
      await delay(MEMORY_LOOK_MS)
      if (!outcome && (await tree.bytes()) > most)
        stop('failed', `\nIt was stopped for using over ${describeBytes(most)} of memory.`)
    }
  }
  if (tree && memoryBytes) watchMemory(tree, memoryBytes).catch((error) => stop('error', `\n${messageOf(error)}`))
  const timer = setTimeout(() => stop('timed-out'), Math.min(seconds * 1000, LONGEST_TIMER_MS))
  signal.addEventListener('abort', kill)
  try {
    const [status] = await once(child, 'exit')
    outcome ??= status === 0 ? 'passed' : NOT_RUN.includes(status) ? 'error' : 'failed'
  } catch (error) {
    outcome = 'error'
    output = messageOf(error)
  }
  clearTimeout(timer)
  signal.removeEventListener('abort', kill)
  await kill()
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })])
  for (const stream of child.stdio) stream?.destroy()
  signal.throwIfAborted()
  return { outcome, output: stripVTControlCharacters(output) + remark, seconds: (performance.now() - startedAt) / 1000 }
}
