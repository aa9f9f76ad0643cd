import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { LlamaContextSequence, Token } from 'node-llama-cpp'
import { makeStateFolder } from './state-folder'

export const samePrefix = (a: readonly Token[], b: readonly Token[]): boolean =>
  a === b || (a.length === b.length && a.every((token, index) => token === b[index]))

/** One sequence of the context, and the shared prefix that its state begins with. */
export class Slot {
  #prefix: readonly Token[] | undefined

  constructor(readonly sequence: LlamaContextSequence) {}

  /** All tokens that this sequence has ever evaluated. */
  get evaluated(): number {
    const { usedInputTokens, usedOutputTokens } = this.sequence.tokenMeter
    return usedInputTokens + usedOutputTokens
  }

  holds(prefix: readonly Token[]): boolean {
    return this.#prefix !== undefined && samePrefix(this.#prefix, prefix)
  }

  /** A state file carries no checkpoints, so a model that needs them can be copied only while at the prefix's end. */
  canGive(prefix: readonly Token[]): boolean {
    return this.holds(prefix) && (!this.sequence.needsCheckpoints || this.sequence.nextTokenIndex === prefix.length)
  }

  /** Drops whatever does not lead to `prefix`. */
  async rewindTowards(prefix: readonly Token[]): Promise<void> {
    if (!this.holds(prefix)) {
      this.#prefix = undefined
      // Otherwise the library evaluates the common part again, in one go that cannot be stopped.
      if (this.sequence.needsCheckpoints) await this.sequence.clearHistory()
    }
    await this.sequence.adaptStateToTokens([...prefix], false)
  }

  /** Call when the sequence stands exactly at the end of `prefix`. */
  async keep(prefix: readonly Token[]): Promise<void> {
    await this.sequence.takeCheckpoint()
    this.#prefix = prefix
  }

  /** The library can copy a state only through a file. That holds the user's code, so it is private and short-lived. */
  async give(prefix: readonly Token[], takers: readonly Slot[]): Promise<void> {
    const folder = await makeStateFolder()
    try {
      const file = join(folder, 'state')
      await this.sequence.saveStateToFile(file)
      for (const taker of takers) {
        taker.#prefix = undefined
        // Loading alone would leave the old state's checkpoints in place.
        await taker.sequence.clearHistory()
        await taker.sequence.loadStateFromFile(file, { acceptRisk: true })
        await taker.sequence.adaptStateToTokens([...prefix], false)
        await taker.keep(prefix)
      }
    } finally {
      await rm(folder, { recursive: true, force: true })
    }
  }
}
