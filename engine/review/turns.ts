import type { Pause } from './pause'

/** Lets so many calls run at once: the lowest rank first, then in order of arrival, and none new during a pause. */
export class Turns {
  /** By rank. */
  readonly #queues: (() => void)[][] = []
  #running = 0

  constructor(
    private readonly most: number,
    private readonly pause?: Pause,
  ) {}

  async run<Result>(rank: number, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((begin) => {
      this.#queues[rank] ??= []
      this.#queues[rank].push(begin)
      this.#admit()
    })
    try {
      return await work()
    } finally {
      this.#running--
      this.#admit()
    }
  }

  #admit(): void {
    const waiting = this.pause?.waiting()
    if (waiting) void waiting.then(() => this.#admit())
    while (!waiting && this.#running < this.most) {
      const begin = this.#queues.find((queue) => queue?.length)?.shift()
      if (!begin) return
      this.#running++
      begin()
    }
  }
}
