import type { Edit } from '../../shared/edit'
import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { type Draft, draftOf } from '../editing/draft'
import type { Journal } from '../journal'
import { type Context, contextOf } from '../prompts/context'
import type { Asker } from './asker'

/** What every stage of one review works with. */
export interface Run {
  readonly request: ReviewRequest
  readonly plan: Plan
  readonly journal: Journal
  readonly asker: Asker
  readonly signal: AbortSignal
}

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
