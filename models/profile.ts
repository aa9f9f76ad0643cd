import type { Purpose } from '../shared/model'
import type { Profile } from './model'

const budgets = (review: number, other: number): Record<Purpose, number> => ({
  review,
  merge: 0,
  verify: other,
  prove: other,
  revise: other,
  judge: 0,
  recheck: other,
  rate: 0,
  ask: other,
})

const NO_THOUGHT = budgets(0, 0)

/** For a model whose maker's settings are not known. */
export function defaultProfile(thinks: boolean): Profile {
  return {
    sampling: {
      review: { temperature: 0.2 },
      merge: { temperature: 0.1 },
      verify: { temperature: 0.2 },
      prove: { temperature: 0.2 },
      revise: { temperature: 0.3 },
      judge: { temperature: 0.1 },
      recheck: { temperature: 0.2 },
      rate: { temperature: 0.1 },
      ask: { temperature: 0.3 },
    },
    thoughtBudget: {
      quick: NO_THOUGHT,
      standard: thinks ? budgets(2048, 768) : NO_THOUGHT,
      deep: thinks ? budgets(8192, 2048) : NO_THOUGHT,
    },
    maxAnswerTokens: 3072,
  }
}
