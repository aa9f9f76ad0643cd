import { memoize } from 'es-toolkit'
import type { Model } from '../../models/model'
import type { Edit } from '../../shared/edit'
import type { ReviewRequest } from '../../shared/request'
import { effortOf, type Plan } from '../../shared/source'
import { analysing } from '../analysers/analysing'
import type { Analysers } from '../analysers/analysis'
import { type CallStore, ModelClient } from '../inference/model-client'
import { ThoughtBudget } from '../inference/thought-budget'
import { roomFor, TYPICAL_MODEL } from '../stages/material/pieces'
import type { Run } from '../stages/run'
import { changedLineCount } from '../workspace/changed-lines'
import { Prover } from '../workspace/running/prover'
import { Workspace } from '../workspace/workspace'
import type { TimeLimit } from './time-limit'

interface Parts extends Pick<Run, 'journal' | 'signal' | 'testRunner'>, Partial<Pick<Run, 'pause'>> {
  readonly analysers: Analysers
  readonly calls?: CallStore
  readonly limit?: TimeLimit
}

/** What the stages work with. Dispose of its prover when they are done. */
export function assembleRun(asked: ReviewRequest, plan: Plan, model: Model | undefined, parts: Parts): Run {
  const { journal, signal, pause, testRunner, limit, calls: store } = parts
  const request = { ...asked, effort: effortOf(asked, plan.project) }
  const submitted = Workspace.of(plan, signal, journal.state.opened)
  const withEdits = memoize((edits: readonly Edit[]) => submitted.withEdits(edits), {
    cache: new WeakMap() as Map<readonly Edit[], Workspace>,
  })
  return {
    request,
    plan,
    journal,
    signal,
    pause,
    testRunner,
    prover: new Prover(plan, signal),
    client: model ? new ModelClient(model, request, journal, signal, { store, pause, limit }) : null,
    analyse: analysing(parts.analysers, signal),
    room: roomFor(plan, request, model ?? TYPICAL_MODEL),
    thought: ThoughtBudget.forReview(request.effort, changedLineCount(plan.files)),
    workspace: () => withEdits(journal.state.edits),
  }
}
