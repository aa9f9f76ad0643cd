import { z } from 'zod'

export const Domain = z.enum(['ios', 'web', 'python', 'trading', 'vc', 'general'])
export type Domain = z.infer<typeof Domain>

export const Effort = z.enum(['quick', 'standard', 'deep'])
export type Effort = z.infer<typeof Effort>

export const MAX_PASSES = 5

export const GitTarget = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['local', 'staged']) }),
  z.object({ kind: z.literal('branch'), base: z.string().optional() }),
  /** A branch and its uncommitted work together. */
  z.object({ kind: z.literal('since'), base: z.string().optional() }),
  z.object({ kind: z.literal('commit'), rev: z.string() }),
  /** `A..B` or `A...B`, as for `git diff`. */
  z.object({ kind: z.literal('range'), range: z.string() }),
  z.object({ kind: z.literal('pr'), number: z.int().positive() }),
])
export type GitTarget = z.infer<typeof GitTarget>

export const ReviewInput = z.discriminatedUnion('kind', [
  /** Code, prose, a chat answer or a diff. */
  z.object({ kind: z.literal('paste'), text: z.string(), name: z.string().optional() }),
  /** Files, folders and patches. Relative paths start from `cwd`, or else the process's own. */
  z.object({
    kind: z.literal('paths'),
    paths: z.array(z.string()).min(1),
    cwd: z.string().optional(),
    /** They stand in for files that are out of reach, so no edit is written to them. */
    copies: z.boolean().optional(),
  }),
  /** A change in the repository that holds the folder `cwd`. */
  z.object({
    kind: z.literal('git'),
    cwd: z.string(),
    target: GitTarget,
    /** Files and folders to which the change is narrowed. Relative paths start from `cwd`. */
    paths: z.array(z.string()).optional(),
    /** The index that git names to a hook, where `git commit -a` stages what it is about to commit. */
    index: z.string().optional(),
  }),
])
export type ReviewInput = z.infer<typeof ReviewInput>

export const ReviewRequest = z.object({
  input: ReviewInput,
  task: z.string().optional(),
  /** Found for each file when absent. */
  domain: Domain.optional(),
  /** The language of a paste or a single file. Among several, of those that do not state their own. */
  language: z.string().optional(),
  passes: z.int().min(1).max(MAX_PASSES).default(2),
  /** When absent, that of the team's config, or else `standard`. */
  effort: Effort.optional(),
  /** Reviewers by name, in place of those that the effort would choose. */
  agents: z.array(z.string()).min(1).optional(),
  /** Globs, from the root or the input's `cwd`. What they match is listed as excluded, and never makes the review incomplete. */
  exclude: z.array(z.string()).optional(),
  /** The project's folder. A repository's own is used for a git input. */
  root: z.string().optional(),
  /** Put before each path in the patch: where a folder that is reviewed by itself lies in its repository. */
  patchPrefix: z.string().optional(),
  /** Not even the rules of a repository above the root are read. */
  isConfined: z.boolean().optional(),
  /** These four override what would be detected: the mode, the rules' text, keeping nits, and the search for repeats. */
  mode: z.string().optional(),
  rules: z.string().optional(),
  smallDiff: z.boolean().optional(),
  systemicCheck: z.boolean().optional(),
  /** The caller's own account of the change, such as `git diff --stat`, for reviewers to read. */
  changedFiles: z.string().optional(),
  revise: z.boolean().default(true),
  /** A model's id or path. */
  model: z.string().optional(),
  /** Skips the model check. */
  trustModel: z.boolean().default(false),
  /** Only ever from the user: runs a program that the model writes for each upheld finding, and `test` too, in the sandbox. */
  prove: z.boolean().optional(),
  /** Only ever from the user: it is run by a shell, on code that a model has edited. */
  test: z
    .object({ command: z.string().min(1), cwd: z.string(), seconds: z.number().positive().default(300) })
    .optional(),
  /** The review of an earlier version of this code, to tell what is new, still there and fixed. */
  previous: z.string().optional(),
  /** Only on the bundled sample, which is replayed and not made: the model that once made it. */
  sampleBy: z.string().optional(),
  /** Seconds of work, after which the review ends incomplete and can be resumed. */
  maxTime: z.number().positive().optional(),
  seed: z.int().default(0),
  /** Whether an answer from an earlier review may stand in for the very same call. */
  cache: z.boolean().default(true),
})
export type ReviewRequest = z.infer<typeof ReviewRequest>
/** A request before its defaults are filled in. */
export type ReviewRequestInput = z.input<typeof ReviewRequest>
