import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { attempt, sumBy } from 'es-toolkit'

/** A process and all that it starts, in its group or not. Each look keeps those that have since lost their parent. */
export class ProcessTree {
  #members: Set<number>

  constructor(root: number) {
    this.#members = new Set([root])
  }

  /** The resident memory of them all. macOS has no limit of its own that a process must obey. */
  async bytes(): Promise<number> {
    const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss='])
    const all = Array.from(stdout.matchAll(/(\d+) +(\d+) +(\d+)/g), ([, pid, parent, kilobytes]) => ({
      pid: Number(pid),
      parent: Number(parent),
      bytes: Number(kilobytes) * 1024,
    }))
    const found = all.filter(({ pid }) => this.#members.has(pid))
    for (const { pid } of found) found.push(...all.filter((one) => one.parent === pid && !this.#members.has(one.pid)))
    this.#members = new Set(found.map(({ pid }) => pid))
    return sumBy(found, ({ bytes }) => bytes)
  }

  async kill(): Promise<void> {
    await this.bytes().catch(() => {})
    for (const pid of this.#members) attempt(() => process.kill(pid, 'SIGKILL'))
  }
}
