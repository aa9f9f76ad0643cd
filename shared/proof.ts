import { z } from 'zod'

/** One run of a reproduction. It has `failed` only at its own check or inside the code under review. */
export const Trial = z.object({
  outcome: z.enum(['failed', 'passed', 'invalid']),
  /** For `invalid`: why the run shows nothing. */
  reason: z.string().optional(),
  /** The end of what it printed. */
  output: z.string(),
  seconds: z.number(),
})
export type Trial = z.infer<typeof Trial>

/** A short program that calls the real code, and checks the case that a finding claims. */
export const Program = z.object({
  /** Where it stands when it runs: beside the finding's file. */
  path: z.string(),
  text: z.string(),
})
export type Program = z.infer<typeof Program>

export const Proof = z.object({
  /** `passed` means that the code did right in the claimed case. */
  outcome: z.enum(['reproduced', 'passed', 'not run']),
  /** For `not run`. */
  reason: z.string().optional(),
  program: Program.optional(),
  /** On the code as submitted. */
  before: Trial.optional(),
  /** With the latest edit that was proposed for the finding. */
  after: Trial.optional(),
})
export type Proof = z.infer<typeof Proof>

/** In one or two sentences. `isFixed` says whether an edit for the finding stands. */
export function describeProof({ outcome, reason, after }: Proof, isFixed: boolean): string {
  if (outcome === 'not run') return `Not reproduced. ${reason ?? ''}`.trim()
  if (outcome === 'passed') return 'Not reproduced: a program that checks the claimed case passes.'
  if (!isFixed || !after) return 'Reproduced: a program fails on the code as submitted.'
  return `Reproduced: a program fails on the code as submitted, and ${after.outcome === 'passed' ? 'passes' : 'still fails'} with the fix.`
}
