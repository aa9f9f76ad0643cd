/** How prompts are fed to a back end. A decode cannot be interrupted, so its size is also the delay of a stop. */
export interface Pace {
  /** A slice has at least this many tokens, unless fewer are left to read, and under twice as many. */
  readonly sliceTokens: number
  /** How many calls read a slice in one decode. */
  readonly readersAtOnce: number
  /** Copying a token's state through a file takes at most about this share of the time to read the token. */
  readonly copyCost: number
}

/**
 * A GPU needs large batches to be fast. A CPU gains nothing from them, but its attention takes twice as long a token
 * in a slice of under 64, and llama.cpp cuts the slices of one decode to the length of the shortest.
 */
export const PACE = {
  cpu: { sliceTokens: 64, readersAtOnce: 1, copyCost: 1 / 64 },
  gpu: { sliceTokens: 512, readersAtOnce: Number.POSITIVE_INFINITY, copyCost: 1 / 16 },
} satisfies Record<string, Pace>
