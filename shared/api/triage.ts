import { z } from 'zod'
import type { Exchange } from '../finding'
import type { Comparison } from '../recall'
import { method, OneReview } from './method'

export const ExportFormat = z.enum(['markdown', 'json', 'sarif', 'patch', 'handoff'])

/** A dismissed finding or a muted rule, as it is remembered for a project. */
export interface DismissalEntry {
  readonly id: string
  /** A folder; empty for pastes. */
  readonly project: string
  /** Null for a muted rule, which holds in every file. */
  readonly file: string | null
  readonly title: string
  readonly reason: string
}

export type { Comparison }

/** The edits that are rejected because they would break the code without another, each with its findings' title. */
export type LeftOut = readonly { readonly edit: string; readonly title: string }[]

const OneFinding = OneReview.extend({ finding: z.string() })

export const Asking = OneFinding.extend({
  question: z.string().trim().min(1, 'Write a question').max(4000),
  /** In place of the review's own. */
  model: z.string().optional(),
  trustModel: z.boolean().optional(),
})
export type Asking = z.infer<typeof Asking>

/** Those that change a review are for one that has ended, and their effect arrives as its events. */
export const TRIAGE_METHODS = {
  /** `team` also writes a file into the project, to be committed. */
  dismissFinding: method<LeftOut>().takes(OneFinding.extend({ reason: z.string(), team: z.boolean().optional() })),
  /** Dismisses every finding of this finding's rule, in the whole project. */
  muteRule: method<LeftOut>().takes(OneFinding),
  /** Brings back a finding that was dropped, set aside or dismissed, and forgets its dismissals. */
  restoreFinding: method<LeftOut>().takes(OneFinding),
  /** Puts a restored finding back where the review had it. */
  unrestoreFinding: method<LeftOut>().takes(OneFinding),
  dismissals: method<DismissalEntry[]>().takes(z.void()),
  forgetDismissal: method<void>().takes(z.object({ id: z.string() })),
  /** For a finding in a file that has `disk`. */
  openFinding: method<void>().takes(OneFinding),

  /** Null if the sandbox passes its self-test. */
  whyNoSandbox: method<string | null>().takes(z.void()),
  /** Runs the finding's code in the sandbox. It waits for the reviews ahead of it, and `stop` ends it. */
  proveFinding: method<void>().takes(OneFinding),
  /** Saves its reproduction as a test, beside the code or else where the user chooses. The file's name; null when cancelled. */
  saveReproduction: method<string | null>().takes(OneFinding),

  /** The answer streams as the text of a call whose purpose is `ask`, and ends in the finding's `conversation`. */
  askFinding: method<Exchange>().takes(Asking.omit({ model: true, trustModel: true })),

  /** Refuses to accept an edit that needs a rejected one. */
  chooseEdit: method<LeftOut>().takes(OneReview.extend({ edit: z.string(), accepted: z.boolean() })),
  /** Makes the files hold the edits that stand, and no others. */
  applyEdits: method<void>().takes(OneReview),
  undoApply: method<void>().takes(OneReview),

  /** Null if there is no earlier review. */
  compareReview: method<Comparison | null>().takes(OneReview),
  exportReview: method<string>().takes(OneReview.extend({ format: ExportFormat })),
  /** The name of the file saved; null when cancelled. */
  saveExport: method<string | null>().takes(OneReview.extend({ format: ExportFormat })),
}
