import { z } from 'zod'

export const ModelInfo = z.object({
  name: z.string(),
  /** Changes whenever the weights or the server do. Part of every call's key. */
  fingerprint: z.string(),
  backend: z.enum(['metal', 'cuda', 'vulkan', 'cpu', 'endpoint']),
  /** Tokens for one call: prompt, thought and answer together. */
  contextSize: z.int(),
  /** Calls that can run at once. */
  parallel: z.int(),
  /** What a user should know before trusting this model's review. */
  caveats: z.array(z.string()),
})
export type ModelInfo = z.infer<typeof ModelInfo>

/** Only a `fit` or `trusted` model votes, edits and rates. `absent` is a review by the analysers alone. */
export const CheckResult = z.object({
  kind: z.enum(['fit', 'trusted', 'unfit', 'inconclusive', 'absent']),
  /** What the check saw, and which model to try if it did not pass. */
  reason: z.string(),
})
export type CheckResult = z.infer<typeof CheckResult>

/** A step of getting a model ready, such as a download or a load. */
export const ModelProgress = z.object({
  message: z.string(),
  /** From 0 to 1; null when it cannot be measured. */
  fraction: z.number().nullable(),
})
export type ModelProgress = z.infer<typeof ModelProgress>

export const Usage = z.object({
  /** The whole prompt, cached or not. */
  promptTokens: z.int(),
  /** The part of the prompt that was not evaluated again. */
  cachedTokens: z.int(),
  /** Thought and answer. */
  outputTokens: z.int(),
})
export type Usage = z.infer<typeof Usage>

/** In characters, on average over a text. It tells what is far too long without counting its tokens. */
export const LONGEST_TOKEN = 16

/** Of code, on the low side. For sizing a text before it can be counted. */
export const CHARACTERS_PER_TOKEN = 3

export const NO_USAGE: Usage = { promptTokens: 0, cachedTokens: 0, outputTokens: 0 }

export const addUsage = (a: Usage, b: Usage): Usage => ({
  promptTokens: a.promptTokens + b.promptTokens,
  cachedTokens: a.cachedTokens + b.cachedTokens,
  outputTokens: a.outputTokens + b.outputTokens,
})

/** What a call is for. An endpoint is told it, and a model's profile gives each its own sampling and thought budget. */
export const Purpose = z.enum(['review', 'merge', 'verify', 'prove', 'revise', 'judge', 'recheck', 'rate', 'ask'])
export type Purpose = z.infer<typeof Purpose>
