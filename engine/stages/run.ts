import type { Journal } from '../../shared/journal'
import type { Effort, ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { hasFitModel } from '../../shared/state'
import type { Analyse } from '../analysers/analysing'
import type { ModelClient } from '../inference/model-client'
import type { Pause } from '../inference/pause'
import type { ThoughtBudget } from '../inference/thought-budget'
import type { Prover } from '../workspace/running/prover'
import type { TestRunner } from '../workspace/running/test-runner'
import type { Workspace } from '../workspace/workspace'

/** How one call's context is shared out. */
export interface Room {
  readonly codeTokens: number
  readonly questionTokens: number
  /** For what one turn looks up. */
  readonly lookUpTokens: number
  /** For what is given unasked: code that the piece calls, or what others have looked up about a finding. */
  readonly relatedTokens: number
  readonly ruleCharacters: number
}

/** What every stage of one review works with. */
export interface Run {
  readonly request: ReviewRequest & { readonly effort: Effort }
  readonly plan: Plan
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly pause: Pause | undefined
  /** The code with the edits that stand at this moment. */
  readonly workspace: () => Workspace
  readonly analyse: Analyse
  readonly room: Room
  readonly thought: ThoughtBudget
  /** Null in a review by the analysers alone. */
  readonly client: ModelClient | null
  /** Runs nothing unless it is asked to, which takes the user's word. */
  readonly prover: Prover
  /** Null unless the user gave a test command. */
  readonly testRunner: TestRunner | null
}

export type AskingRun = Run & { readonly client: ModelClient }

export const hasModel = (run: Run): run is AskingRun => run.client !== null

/** Whether the model may vote, edit and rate, as well as review. */
export const isTrusted = (run: Run): run is AskingRun => hasModel(run) && hasFitModel(run.journal.state)
