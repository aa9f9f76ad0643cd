import { z } from 'zod'
import { TestRun } from './events'
import { Confidence, Exchange, LookUp, Tier, Verdict, Vote } from './finding'
import { CheckResult } from './model'
import { Proof } from './proof'
import { Compared } from './recall'
import { LineRange, Skipped } from './source'

export const ResultPlace = z.object({
  file: z.string(),
  line: z.int().nullable(),
  end_line: z.int().nullable(),
  /** In a notebook: the cell's number and the line within it, both from 1. */
  cell: z.int().optional(),
  cell_line: z.int().optional(),
})
export type ResultPlace = z.infer<typeof ResultPlace>

/** The result that programs read. A name here never changes; more may be added. */
export const ResultFinding = z.object({
  id: z.string(),
  title: z.string(),
  tier: Tier,
  agent: z.string(),
  ...ResultPlace.shape,
  /** Where else it stands: repeats of its rule in the file, and reports of it in other files. */
  other_places: z.array(ResultPlace.extend({ title: z.string() })).default([]),
  quote: z.string(),
  /** The change removes what is quoted, and `line` is where it stood. */
  removed: z.boolean(),
  description: z.string(),
  suggestion: z.string(),
  /** `rule` is an analyser's certain finding, `none` a nit, and `restored` the user's decision. */
  verification: z.enum(['upheld', 'downgraded', 'unverified', 'rule', 'none', 'refuted', 'restored']),
  fixed: z.boolean(),
  pass: z.int(),
  rule: z.string().nullable(),
  reports: z.array(
    z.object({
      agent: z.string(),
      tier: Tier,
      file: z.string(),
      line: z.int().nullable(),
      title: z.string(),
      description: z.string(),
    }),
  ),
  /** Null if it was not tried. */
  reproduction: Proof.nullable().default(null),
  /** What the user has asked about it since. */
  conversation: z.array(Exchange).default([]),
  votes: z.array(Vote),
  consulted: z.array(LookUp),
  rejected_edits: z.array(z.object({ gate: z.string(), reason: z.string() })),
})
export type ResultFinding = z.infer<typeof ResultFinding>

const FindingWithReason = ResultFinding.extend({ reason: z.string() })

export const ReviewResult = z.object({
  verdict: Verdict,
  mode: z.string(),
  findings: z.array(ResultFinding),
  systemic: z.array(FindingWithReason),
  dropped: z.array(FindingWithReason),
  set_aside: z.array(FindingWithReason),
  /** Null unless this repeats an earlier review. `new` and `still_there` hold ids of `findings`. */
  comparison: Compared.omit({ stillThere: true })
    .extend({ previous: z.string(), new: z.array(z.string()), still_there: z.array(z.string()) })
    .nullable()
    .default(null),
  summary: z.record(z.string(), z.string()),
  counts: z.object({
    blockers: z.int(),
    suggestions: z.int(),
    total: z.int(),
    /** Drops and downgrades. */
    refuted: z.int(),
    verify_failed: z.int(),
  }),
  /** The final text. Null for several files, a diff, a notebook, PDF or Word. */
  code: z.string().nullable(),
  patch: z.string(),
  critique_history: z.array(
    z.object({
      pass: z.int(),
      critique: z.string(),
      issues: z.array(
        z.object({
          severity: z.enum(['critical', 'major', 'minor']),
          location: z.string(),
          issue: z.string(),
          fix: z.string(),
        }),
      ),
    }),
  ),
  confidence: Confidence,
  confidence_reason: z.string(),
  /** "once the 2 fixes are applied", while the confidence rests on fixes that the files do not hold. */
  confidence_condition: z.string().nullable().default(null),
  evidence: z.array(z.string()),
  /** Three or more passes were asked for, and the confidence is still below `high`. */
  escalate: z.boolean(),
  handoff: z.string().nullable(),
  assumed_intent: z.string().nullable(),
  incomplete: z.array(z.string()),
  caveats: z.array(z.string()),
  skipped: z.array(Skipped),
  coverage: z.array(
    z.object({
      path: z.string(),
      read: z.array(LineRange),
      unread: z.array(LineRange),
      removed_lines: z.object({ read: z.int(), unread: z.int() }),
      /** How many of the unread lines some reviewers did finish. */
      partly_read: z.int().optional(),
    }),
  ),
  look_ups: z.array(z.object({ agent: z.string(), ...LookUp.shape })),
  model: z.object({ name: z.string(), backend: z.string(), caveats: z.array(z.string()) }).nullable(),
  fitness: CheckResult.nullable(),
  tests: z.object({ before: TestRun, after: TestRun }).nullable(),
  usage: z.object({
    prompt_tokens: z.int(),
    cached_tokens: z.int(),
    output_tokens: z.int(),
    thought_tokens: z.int(),
    calls: z.int(),
    seconds: z.number(),
    seconds_to_verdict: z.number(),
  }),
})
export type ReviewResult = z.infer<typeof ReviewResult>
