import { z } from 'zod'
import { Report } from './finding'

/** What has become of a finding's code. `nearby`: only the lines around it differ. `absent`: it is not under review now. */
export const CodeFate = z.enum(['untouched', 'nearby', 'changed', 'absent'])
export type CodeFate = z.infer<typeof CodeFate>

/** A finding of the earlier review, at the place that it has now. */
export const EarlierFinding = z.object({
  report: Report,
  wordings: z.array(Report),
  code: CodeFate,
  isFileChanged: z.boolean(),
  /** It is reported again even if no reviewer mentions it. */
  isCarried: z.boolean(),
  /** The user brought it back after the review had dropped it or set it aside. */
  isRestored: z.boolean().optional(),
})
export type EarlierFinding = z.infer<typeof EarlierFinding>

/** What a review takes over from before it began. */
export const Recall = z.object({
  /** The id of the earlier review of the same thing. */
  previous: z.string().optional(),
  findings: z.array(EarlierFinding),
  /** Dismissed findings, each with the files whose reviewers are told of it. */
  remarks: z.array(z.object({ title: z.string(), reason: z.string(), files: z.array(z.string()) })),
})
export type Recall = z.infer<typeof Recall>

const Named = z.object({ title: z.string(), file: z.string() })

export const Compared = z.object({
  /** Ids of this review's findings. */
  stillThere: z.array(z.string()),
  /** Of the earlier review: the code changed, and the problem is gone. */
  fixed: z.array(Named),
  /** Of the earlier review: not among the findings, and not shown to be fixed. */
  unchecked: z.array(Named),
})
export type Compared = z.infer<typeof Compared>

/** `added` holds the ids of this review's other confirmed findings. */
export type Comparison = Compared & { readonly added: readonly string[] }

export function describeComparison({ added, stillThere, fixed, unchecked }: Comparison): string {
  const unknown = unchecked.length ? `, ${unchecked.length} not checked again` : ''
  return `Since the last review: ${added.length} new, ${stillThere.length} still there, ${fixed.length} fixed${unknown}`
}
