import { maxBy } from 'es-toolkit'
import type { Token } from 'node-llama-cpp'
import type { TokenPrompt } from './chat-format'
import { SavedStates } from './saved-states'
import { type Slot, samePrefix } from './slot'

/** Fewer do not pay for the wait. */
const LEAST_GAIN_TOKENS = 32

interface Reader {
  readonly prompt: TokenPrompt
  readonly readsPrefix: boolean
}

function commonLength(a: readonly Token[], b: readonly Token[]): number {
  const differsAt = a.findIndex((token, index) => token !== b[index])
  return differsAt < 0 ? a.length : differsAt
}

/** Gets a slot what another has read: the prefix, and the beginning of the question where that pays for the copy. */
export class Sharing {
  readonly #states = new SavedStates()
  /** With no room for the files, each slot reads for itself: slower, as `cachedTokens` shows, but right. */
  #canCopy = true

  constructor(
    private readonly slots: readonly Slot[],
    private readonly copyCost: number,
  ) {}

  /** `slot` stands at the end of `prefix`. */
  async keepPrefix(slot: Slot, prefix: readonly Token[]): Promise<void> {
    this.#canCopy &&= await this.#states.save(prefix, slot.sequence)
  }

  isWorthWaiting(slot: Slot, prompt: TokenPrompt, readers: readonly Reader[]): boolean {
    if (!this.#canCopy) return false
    const { prefix, rest } = prompt
    return readers.some(
      (reader) =>
        samePrefix(reader.prompt.prefix, prefix) &&
        ((reader.readsPrefix && !slot.holds(prefix)) ||
          this.#paysToCopy(slot, prompt, prefix.length + commonLength(reader.prompt.rest, rest))),
    )
  }

  async handOver(slot: Slot, prompt: TokenPrompt): Promise<void> {
    const donor = maxBy(this.slots, (other) => other.overlapWith(prompt))
    if (this.#canCopy && donor && this.#paysToCopy(slot, prompt, donor.overlapWith(prompt))) {
      await slot.copy(donor, this.#states)
    }
    if (!slot.holds(prompt.prefix)) await slot.restore(prompt.prefix, this.#states)
  }

  async forget(): Promise<void> {
    this.#canCopy = true
    await this.#states.clear()
  }

  /** A copy brings no checkpoint to rewind to. */
  #paysToCopy(slot: Slot, prompt: TokenPrompt, offeredTokens: number): boolean {
    const gain = offeredTokens - Math.max(slot.overlapWith(prompt), prompt.prefix.length)
    return !slot.sequence.needsCheckpoints && gain > Math.max(LEAST_GAIN_TOKENS, offeredTokens * this.copyCost)
  }
}
