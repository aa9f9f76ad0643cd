import type { ReviewRequest } from '../../shared/request'
import type { Plan } from '../../shared/source'
import { hasFitModel } from '../../shared/state'
import type { Journal } from '../journal'
import type { Project } from '../project/project'
import type { TestBench } from '../proof/test-bench'
import type { Dismissals } from '../triage/dismissals'
import type { Analyse } from './analyse'
import type { Asker } from './asker'
import type { Pause } from './pause'
import type { Room } from './pieces'
import type { TimeLimit } from './time-limit'

/** What every stage of one review works with. */
export interface Run {
  readonly request: ReviewRequest
  readonly plan: Plan
  readonly journal: Journal
  readonly signal: AbortSignal
  readonly pause: Pause | undefined
  readonly limit: TimeLimit | undefined
  readonly analyse: Analyse
  readonly room: Room
  readonly dismissals: Dismissals | undefined
  /** Null for a review with no root. */
  readonly project: Project | null
  /** Null in a review by the analysers alone. */
  readonly asker: Asker | null
  /** Null unless the user gave a test command. */
  readonly testBench: TestBench | null
}

export type AskingRun = Run & { readonly asker: Asker }

export const hasModel = (run: Run): run is AskingRun => run.asker !== null

/** Whether the model may vote, edit and rate, as well as review. */
export const isTrusted = (run: Run): run is AskingRun => hasModel(run) && hasFitModel(run.journal.state)
