import type { Edit } from '../../shared/edit'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { hasFitModel } from '../../shared/state'
import { type Draft, draftOf } from '../editing/draft'
import type { Journal } from '../journal'
import { type Context, contextOf } from '../prompts/context'
import type { TestBench } from '../proof/test-bench'
import type { Analyse } from './analyse'
import type { Asker } from './asker'

/** What every stage of one review works with. */
export interface Run {
  readonly request: ReviewRequest
  readonly plan: Plan
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly analyse: Analyse
  /** Null in a review by the analysers alone. */
  readonly asker: Asker | null
  /** Null unless the user gave a test command. */
  readonly testBench: TestBench | null
}

export type AskingRun = Run & { readonly asker: Asker }

export const hasModel = (run: Run): run is AskingRun => run.asker !== null

/** Whether the model may vote, edit and rate, as well as review. */
export const isTrusted = (run: Run): run is AskingRun => hasModel(run) && hasFitModel(run.journal.state)

/** The code as some calls see it: the files with the edits made so far, and the prompt that shows them. */
export interface View {
  readonly pass: number
  readonly drafts: readonly Draft[]
  readonly context: Context
}

export function viewOf({ plan, request }: Run, pass: number, edits: readonly Edit[]): View {
  const drafts = plan.files.map((file) => draftOf(file, edits))
  return { pass, drafts, context: contextOf(drafts, request.task) }
}

export function draftIn({ drafts }: View, path: string): Draft {
  const draft = drafts.find(({ file }) => file.path === path)
  if (!draft) throw new Error(`${path} is not among the files in view.`)
  return draft
}
