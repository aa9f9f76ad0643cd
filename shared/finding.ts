import { uniqBy } from 'es-toolkit'
import { z } from 'zod'
import type { Proof } from './proof'
import { LineRange } from './source'

/** Most severe first. */
export const Tier = z.enum(['BLOCKER', 'SUGGESTION', 'NIT'])
export type Tier = z.infer<typeof Tier>

export const byTier = (a: { tier: Tier }, b: { tier: Tier }): number =>
  Tier.options.indexOf(a.tier) - Tier.options.indexOf(b.tier)

export const Confidence = z.enum(['high', 'medium', 'low'])
export type Confidence = z.infer<typeof Confidence>

export const Verdict = z.enum(['CHANGES REQUESTED', 'INCOMPLETE', 'APPROVED WITH SUGGESTIONS', 'APPROVED'])
export type Verdict = z.infer<typeof Verdict>

/**
 * Something in the project that a model asks to see. It wrote `target`, so that is only ever compared as text.
 * Any `kind` can be stored, so that a review still opens where its kind is not offered.
 */
export const LookUp = z.object({ kind: z.string(), target: z.string() })
export type LookUp = z.infer<typeof LookUp>

/** One problem, as one reviewer put it. */
export const Report = z.object({
  id: z.string(),
  pass: z.int(),
  agent: z.string(),
  tier: Tier,
  title: z.string(),
  file: z.string(),
  /** In the text as submitted. Null for an omission, and for a quote that is not in the code. */
  lines: LineRange.nullable(),
  quote: z.string(),
  /** The change removes what is quoted. `lines` is then where it stood, or null if the file has no line left. */
  removed: z.boolean().optional(),
  /** The concrete failure: this input, this wrong result. */
  description: z.string(),
  suggestion: z.string(),
  /** The piece that the reviewer was reading. */
  piece: z.int().optional(),
  /** What its reviewer looked up; for a finding, its skeptics and its editor too. */
  consulted: z.array(LookUp).optional(),
  /** For an analyser's report: its rule, and whether the harm is so certain that no skeptic is needed. */
  rule: z.object({ id: z.string(), certain: z.boolean() }).optional(),
})
export type Report = z.infer<typeof Report>

/** It quotes code, and that is nowhere among the lines under review. */
export const isMisquoted = ({ quote, lines, removed, rule }: Report): boolean =>
  Boolean(quote.trim()) && !lines && !removed && !rule

export const Angle = z.enum(['misread', 'handled', 'unreachable'])
export type Angle = z.infer<typeof Angle>

export const Vote = z.object({
  angle: Angle,
  reason: z.string(),
  real: z.boolean(),
  confidence: Confidence,
  /** True, but not worth the author's time. It counts as not real. */
  trivial: z.boolean().optional(),
  /** The id of the merged report that holds, if the finding's own wording does not. */
  account: z.string().optional(),
})
export type Vote = z.infer<typeof Vote>

export const Verification = z.discriminatedUnion('kind', [
  /** `rule` is an analyser's finding of certain harm, and `none` a nit: neither faces skeptics. `restored` is the user's word. */
  z.object({ kind: z.enum(['upheld', 'downgraded', 'refuted', 'rule', 'none', 'restored']) }),
  z.object({ kind: z.literal('unverified'), reason: z.string() }),
])
export type Verification = z.infer<typeof Verification>

export const Aside = z.object({
  kind: z.enum(['nit', 'systemic', 'repeat', 'outside', 'dismissed']),
  reason: z.string(),
  /** The id of the dismissal or muted rule that set it aside. */
  dismissal: z.string().optional(),
})
export type Aside = z.infer<typeof Aside>

export const EditOutcome = z.object({ accepted: z.boolean(), reason: z.string().optional() })

/** One question of the user's about a finding. It has an `answer` or a `failure` once it is over. */
export const Exchange = z.object({
  question: z.string(),
  answer: z.string().optional(),
  edit: EditOutcome.optional(),
  failure: z.string().optional(),
})
export type Exchange = z.infer<typeof Exchange>

/** Where a report stands. A `duplicate` lives on in the `reports` of the finding that it was merged into. */
type Standing =
  | { readonly kind: 'found' | 'merged' }
  | { readonly kind: 'verifying'; readonly skeptics: number }
  | { readonly kind: 'confirmed' | 'dropped'; readonly verification: Verification }
  | { readonly kind: 'duplicate'; readonly of: string }
  | { readonly kind: 'aside'; readonly aside: Aside }

export interface Finding extends Report {
  readonly standing: Standing
  /** Every report of this problem at the tier it was given, the finding's own first. */
  readonly reports: readonly Report[]
  readonly votes: readonly Vote[]
  /** What came of running it, if that was tried. */
  readonly proof?: Proof
  readonly conversation?: readonly Exchange[]
  /** Where the same code stands in other files, as `path:line`, if that makes the finding systemic. */
  readonly alsoIn: readonly string[]
  /** What verification made of it, whatever the user has done with it since. */
  readonly verified: Verification | null
  /** The user brought it back after it was dropped or set aside, and so answers for it. */
  readonly restored: boolean
  /** Where the review had put it before that. */
  readonly restoredFrom?: Standing
  /** Where it stood when the user dismissed it in this review. */
  readonly dismissedFrom?: Standing
  /** The edit of ours that caused it. Such a finding never touches the verdict. */
  readonly causedBy: string | null
  /** A later pass holds it against an edit, which is taken back unless a new edit for it is accepted. */
  readonly heldAgainst: { readonly editFor: string; readonly reason: string } | null
  /** Why edits for it were rejected or taken back, oldest first. */
  readonly rejections: readonly { readonly gate: string; readonly reason: string }[]
}

export const isReproduced = ({ proof }: Finding): boolean => proof?.outcome === 'reproduced'

type Merged = Pick<Report, 'file' | 'lines'> & { readonly reports?: readonly Report[] }

/** Of a rule that matches several times in a finding's file, the reports at other lines than the finding's own. */
export function repeatsOf({ file, lines, reports = [] }: Merged): Report[] {
  const places = uniqBy(
    reports.filter((report) => report.rule && report.file === file),
    (report) => report.lines?.line,
  )
  return places.length > 1 ? places.filter((report) => report.lines?.line !== lines?.line) : []
}

/** Of a merged finding: its rule's repeats, then one report from each other file. */
export const otherPlacesOf = (finding: Merged): Report[] => [
  ...repeatsOf(finding),
  ...uniqBy(finding.reports ?? [], ({ file }) => file).filter(({ file }) => file !== finding.file),
]
