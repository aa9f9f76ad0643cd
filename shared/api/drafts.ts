import { z } from 'zod'
import { Domain, Effort, GitTarget, MAX_PASSES } from '../request'
import type { GrantedFolder, Selection } from './inputs'
import { method } from './method'

/** All of a review that is being written, but for its grants. */
export const DraftFields = z.object({
  text: z.string(),
  /** Of the file that the text came from. */
  name: z.string().nullable(),
  /** Null leaves it to be found. */
  language: z.string().nullable(),
  /** For a repository; null for its files. A pull request's number is 0 until one is typed. */
  target: z.union([GitTarget, z.object({ kind: z.literal('pr'), number: z.literal(0) })]).nullable(),
  /** As typed, with commas between: the paths to which a change is narrowed, and the globs to leave out. */
  only: z.string(),
  exclude: z.string(),
  usesProject: z.boolean(),
  /** The review to compare with. */
  previous: z.string().nullable(),
  task: z.string(),
  domain: Domain.or(z.literal('auto')),
  /** Null leaves it to the team's config. */
  effort: Effort.nullable(),
  passes: z.int().min(1).max(MAX_PASSES),
  /** None leaves the choice to the effort. */
  agents: z.array(z.string()).readonly(),
  revise: z.boolean(),
  prove: z.boolean(),
  trustModel: z.boolean(),
  testCommand: z.string(),
  /** In seconds; null for no limit. */
  maxTime: z.number().positive().nullable(),
})

export interface Draft extends Readonly<z.infer<typeof DraftFields>> {
  /** What is reviewed in place of the text. */
  readonly selection: Selection | null
  readonly project: GrantedFolder | null
}

const Granted = z.object({ grant: z.string() }).nullable()
export const DraftToKeep = DraftFields.extend({ selection: Granted, project: Granted })
export type DraftToKeep = z.infer<typeof DraftToKeep>

export interface KeptDrafts {
  /** With new grants. */
  readonly drafts: readonly Draft[]
  /** The paths that were chosen, and are gone. */
  readonly missing: readonly string[]
}

export const DRAFT_METHODS = {
  /** The one in the composer, then those that were set aside. */
  keepDrafts: method<void>().takes(z.array(DraftToKeep)),
  keptDrafts: method<KeptDrafts>().takes(z.void()),
}
