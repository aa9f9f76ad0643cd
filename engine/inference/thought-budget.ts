import type { Effort } from '../../shared/request'

/** Tokens for all calls together, in a review of up to `BUDGET_LINES` changed lines. A larger one gets more. */
const TOKENS: Readonly<Record<Effort, number>> = { quick: 0, standard: 6000, deep: 40_000 }
const BUDGET_LINES = 200

/** Each is a share of what is left when its stage begins. Skeptics and first edits begin together. */
export const THOUGHT_SHARES = {
  reviewers: 0.6,
  skeptics: 0.6,
  proofs: 0.5,
  edits: 0.4,
  critique: 0.3,
  blame: 0.3,
  retries: 0.5,
}

/** Tokens that may still be thought. What a portion spends is spent from the whole, and what it leaves stays there. */
export class ThoughtBudget {
  #left: number

  private constructor(
    tokens: number,
    private readonly whole?: ThoughtBudget,
  ) {
    this.#left = Math.floor(tokens)
  }

  static forReview(effort: Effort, changedLines: number): ThoughtBudget {
    return new ThoughtBudget(TOKENS[effort] * Math.max(1, changedLines / BUDGET_LINES))
  }

  get left(): number {
    return Math.max(0, this.#left)
  }

  spend(tokens: number): void {
    this.#left -= tokens
    this.whole?.spend(tokens)
  }

  /**
   * Divides a share into equal parts, and hands out portions of one or more. Call it while nothing is spending from
   * this budget, so that the order in which calls finish changes no portion.
   */
  divide(share: number, parts: number): Portions {
    const each = (this.left * share) / Math.max(1, parts)
    return (count = 1) => new ThoughtBudget(each * count, this)
  }
}

export type Portions = (count?: number) => ThoughtBudget
