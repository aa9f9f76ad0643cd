import { maxBy } from 'es-toolkit'
import { CrosscheckError, messageOf } from '../../shared/errors'
import type { Completion } from '../model'
import { generation, type Job } from './generation'
import { SavedStates } from './saved-states'
import { type Slot, samePrefix } from './slot'

interface Task {
  readonly job: Job
  /** Once true, the caller has its outcome and the task only waits to be cleared away. */
  settled: boolean
  /** Resolves when it is settled, either way. */
  readonly outcome: Promise<void>
  /** Undefined until its slot has the prefix, or it is this task's turn to read it. */
  steps?: AsyncGenerator<void, Completion | undefined>
  /** Its slot is reading the prefix, and will save it for the others. */
  isReader?: boolean
  resolve(completion: Completion): void
  reject(reason: unknown): void
}

/** Steps all running calls together, because the library batches only the decodes that are asked for at once. */
export class Scheduler {
  readonly #running = new Map<Slot, Task>()
  readonly #states = new SavedStates()
  #queue: Task[] = []
  #loop: Promise<void> | undefined
  #stopped: CrosscheckError | undefined
  #canCopy = true
  #mustForget = false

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
      let markSettled = () => {}
      const abort = () => task.reject(signal.reason)
      const settling =
        <Outcome>(deliver: (outcome: Outcome) => void) =>
        (outcome: Outcome) => {
          task.settled = true
          markSettled()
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
        outcome: new Promise((resolve) => {
          markSettled = resolve
        }),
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
    await this.forget()
  }

  /** Removes the saved states, as soon as no call is running. */
  async forget(): Promise<void> {
    this.#mustForget = true
    this.#loop ??= this.#drive()
    await this.#loop
  }

  #fail(reason: CrosscheckError): void {
    this.#stopped ??= reason
    for (const task of [...this.#running.values(), ...this.#queue]) task.reject(reason)
  }

  async #drive(): Promise<void> {
    // Calls made in the same tick start together.
    await Promise.resolve()
    while (this.#hasWork || this.#mustForget) {
      if (this.#hasWork) await this.#compute()
      if (!this.#mustForget) continue
      this.#mustForget = false
      await this.#states.clear()
    }
    this.#canCopy = true
    this.#loop = undefined
  }

  get #hasWork(): boolean {
    return this.#running.size + this.#queue.length > 0
  }

  async #compute(): Promise<void> {
    const onError = (cause: unknown) => {
      const message =
        `The model failed while computing (${messageOf(cause)}). The usual cause is too little memory: ` +
        'close other apps or choose a smaller model, then review again.'
      // A context stays broken after a failed decode.
      this.#fail(new CrosscheckError('model', message, { cause }))
    }
    this.onComputing(true)
    while (this.#hasWork) {
      this.#admit()
      await this.#whilePaused()
      await this.#prepare().catch(onError)
      // In the slots' order: llama.cpp merges only sequences with ascending ids.
      await Promise.all(this.slots.map((slot) => this.#step(slot).catch(onError)))
    }
    this.onComputing(false)
  }

  /** A paused call keeps its slot and its state, and so holds up the calls that are stepped with it. */
  async #whilePaused(): Promise<void> {
    for (const { job, outcome } of this.#running.values()) {
      const pause = job.paused?.()
      if (!pause) continue
      this.onComputing(false)
      await Promise.race([pause, outcome])
      this.onComputing(true)
    }
  }

  #admit(): void {
    this.#queue = this.#queue.filter(({ settled }) => !settled)
    for (let task = this.#queue[0]; task; task = this.#queue[0]) {
      const { prompt } = task.job
      const free = this.slots.filter((slot) => !this.#running.has(slot))
      const slot = maxBy(free, (candidate) => candidate.overlapWith(prompt))
      if (!slot) return
      this.#queue.shift()
      this.#running.set(slot, task)
      task.job.report({ promptRead: 0, thought: '', answer: '', tokens: 0 })
    }
  }

  /** Gets each new call its prefix: from its own slot, from a saved state, or by being the one that reads it. */
  async #prepare(): Promise<void> {
    for (const [slot, task] of this.#running) {
      const { prefix } = task.job.prompt
      if (!task.isReader || !slot.holds(prefix)) continue
      task.isReader = false
      // With no room for the file, each slot reads the prefix itself: slower, as `cachedTokens` shows, but right.
      this.#canCopy &&= await this.#states.save(prefix, slot.sequence)
    }
    for (const [slot, task] of this.#running) {
      if (task.steps || task.settled) continue
      const { prefix } = task.job.prompt
      if (!slot.holds(prefix)) {
        const isBeingRead = [...this.#running.values()].some(
          ({ job, isReader }) => isReader && samePrefix(job.prompt.prefix, prefix),
        )
        if (isBeingRead && this.#canCopy) continue
        await slot.restore(prefix, this.#states)
      }
      await this.#start(slot, task)
    }
  }

  async #start(slot: Slot, task: Task): Promise<void> {
    const evaluatedBefore = slot.evaluated
    await slot.rewindTowards(task.job.prompt)
    task.isReader = !slot.holds(task.job.prompt.prefix)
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
