import type { Token } from 'node-llama-cpp'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { Completion } from '../model'
import { generation, type Job } from './generation'
import { type Slot, samePrefix } from './slot'

interface Task {
  readonly job: Job
  /** Once true, the caller has its outcome and the task only waits to be cleared away. */
  settled: boolean
  /** Undefined until its slot has the prefix, or it is this task's turn to read it. */
  steps?: AsyncGenerator<void, Completion | undefined>
  resolve(completion: Completion): void
  reject(reason: unknown): void
}

/** Steps all running calls together, because the library batches only the decodes that are asked for at once. */
export class Scheduler {
  readonly #running = new Map<Slot, Task>()
  #queue: Task[] = []
  #loop: Promise<void> | undefined
  #stopped: CrosscheckError | undefined
  #canCopy = true

  constructor(
    private readonly slots: readonly Slot[],
    private readonly sliceTokens: number,
    private readonly onComputing: (computing: boolean) => void,
  ) {}

  get stopped(): CrosscheckError | undefined {
    return this.#stopped
  }

  /** Rejects as soon as `signal` aborts; the slot is free again after the decode in progress. */
  run(job: Job, signal: AbortSignal): Promise<Completion> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      if (this.#stopped) throw this.#stopped
      const abort = () => task.reject(signal.reason)
      const settling =
        <Outcome>(deliver: (outcome: Outcome) => void) =>
        (outcome: Outcome) => {
          task.settled = true
          signal.removeEventListener('abort', abort)
          deliver(outcome)
        }
      const report: Job['report'] = (progress) => {
        try {
          if (!task.settled) job.report(progress)
        } catch (error) {
          // A faulty listener fails its own call, not the model.
          task.reject(error)
        }
      }
      const task: Task = {
        job: { ...job, report },
        settled: false,
        resolve: settling(resolve),
        reject: settling(reject),
      }
      signal.addEventListener('abort', abort)
      this.#queue.push(task)
      this.#loop ??= this.#drive()
    })
  }

  /** Fails every call, now and later. Resolves when the context is no longer in use. */
  async stop(reason: CrosscheckError): Promise<void> {
    this.#fail(reason)
    await this.#loop
  }

  #fail(reason: CrosscheckError): void {
    this.#stopped ??= reason
    for (const task of [...this.#running.values(), ...this.#queue]) task.reject(reason)
  }

  async #drive(): Promise<void> {
    // Calls made in the same tick start together.
    await Promise.resolve()
    this.onComputing(true)
    while (this.#running.size || this.#queue.length) {
      const onError = (cause: unknown) => {
        const message =
          `The model failed while computing (${messageOf(cause)}). The usual cause is too little memory: ` +
          'close other apps or choose a smaller model, then review again.'
        // A context stays broken after a failed decode.
        this.#fail(new CrosscheckError('model', message, { cause }))
      }
      this.#admit()
      await this.#prepare().catch(onError)
      // In the slots' order: llama.cpp merges only sequences with ascending ids.
      await Promise.all(this.slots.map((slot) => this.#step(slot).catch(onError)))
    }
    this.onComputing(false)
    this.#canCopy = true
    this.#loop = undefined
  }

  #admit(): void {
    this.#queue = this.#queue.filter(({ settled }) => !settled)
    for (let task = this.#queue[0]; task; task = this.#queue[0]) {
      const { prefix } = task.job.prompt
      const free = this.#freeSlots()
      const slot = free.find((candidate) => candidate.holds(prefix)) ?? free[0]
      if (!slot) return
      this.#queue.shift()
      this.#running.set(slot, task)
      task.job.report({ promptRead: 0, thought: '', answer: '', tokens: 0 })
    }
  }

  #freeSlots(): Slot[] {
    return this.slots.filter((slot) => !this.#running.has(slot))
  }

  #waiting(): [Slot, Task][] {
    return [...this.#running].filter(([, { steps, settled }]) => !steps && !settled)
  }

  /** Gets each new call its prefix: from its own slot, from another, or by being the one that reads it. */
  async #prepare(): Promise<void> {
    for (const [slot, task] of this.#waiting()) {
      if (slot.holds(task.job.prompt.prefix)) await this.#start(slot, task)
    }
    for (const [slot, { job }] of this.#running) {
      const { prefix } = job.prompt
      // The last moment at which a model with checkpoints can pass on what it has read.
      if (slot.sequence.needsCheckpoints && slot.canGive(prefix)) await this.#share(prefix)
    }
    for (const [slot, task] of this.#waiting()) {
      const { prefix } = task.job.prompt
      await this.#share(prefix)
      const beingRead = [...this.#running].some(
        ([other, { job, steps }]) => steps && !other.holds(prefix) && samePrefix(job.prompt.prefix, prefix),
      )
      if (slot.holds(prefix) || !beingRead || !this.#canCopy) await this.#start(slot, task)
    }
  }

  async #share(prefix: readonly Token[]): Promise<void> {
    const waiting = this.#waiting().filter(([, { job }]) => samePrefix(job.prompt.prefix, prefix))
    const spare = this.#freeSlots().filter(({ sequence }) => sequence.needsCheckpoints)
    const takers = [...waiting.map(([slot]) => slot), ...spare].filter((slot) => !slot.holds(prefix))
    const giver = takers.length && this.#canCopy ? this.slots.find((slot) => slot.canGive(prefix)) : undefined
    try {
      await giver?.give(prefix, takers)
    } catch {
      // With no room for the file, each slot reads the prefix itself: slower, as `cachedTokens` shows, but right.
      this.#canCopy = false
    }
  }

  async #start(slot: Slot, task: Task): Promise<void> {
    const evaluatedBefore = slot.evaluated
    await slot.rewindTowards(task.job.prompt.prefix)
    task.steps = generation(task.job, slot, { sliceTokens: this.sliceTokens, evaluatedBefore })
  }

  async #step(slot: Slot): Promise<void> {
    const task = this.#running.get(slot)
    if (!task) return
    if (!task.settled) {
      const step = await task.steps?.next()
      if (step?.value) task.resolve(step.value)
    }
    if (task.settled) {
      this.#running.delete(slot)
      await task.steps?.return(undefined)
    }
  }
}
