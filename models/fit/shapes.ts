import type { Profile } from '../model'

export interface ContextShape {
  /** Tokens for each sequence. */
  readonly contextSize: number
  readonly sequences: number
}

/** What a prompt holds beside the code: the question at its end. */
const QUESTION_TOKENS = 1024
/** `least` is about 150 numbered lines, and `roomy` about 1,200. */
const CODE_TOKENS = { least: 2048, roomy: 16_384 }
const STEP_TOKENS = 1024

/** Best first, and never empty. Sequences are given up before the context becomes too small for real files. */
export function shapesToTry(most: ContextShape, profile: Profile): ContextShape[] {
  const reserved = QUESTION_TOKENS + profile.thoughtBudget.standard.review + profile.maxAnswerTokens
  const sizeFor = (code: number) => Math.min(most.contextSize, Math.ceil((reserved + code) / STEP_TOKENS) * STEP_TOKENS)
  const shapes: ContextShape[] = []
  for (let sequences = most.sequences; sequences >= 1; sequences--) {
    const least = sizeFor(sequences > 1 ? CODE_TOKENS.roomy : CODE_TOKENS.least)
    for (let size = most.contextSize; size > least; size = Math.floor((size * 0.75) / STEP_TOKENS) * STEP_TOKENS) {
      shapes.push({ contextSize: size, sequences })
    }
    shapes.push({ contextSize: least, sequences })
  }
  return shapes
}

export function describeShape({ contextSize, sequences }: ContextShape): string {
  return `${sequences} ${sequences === 1 ? 'sequence' : 'sequences'} of ${contextSize.toLocaleString('en-US')} tokens`
}
