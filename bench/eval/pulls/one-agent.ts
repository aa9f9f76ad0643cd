import { ModelClient } from '../../../engine/inference/model-client'
import { planReview } from '../../../engine/pipeline/plan'
import { investigate } from '../../../engine/stages/material/investigate'
import { divide, roomFor } from '../../../engine/stages/material/pieces'
import { View } from '../../../engine/stages/material/view'
import { KEEP_BACK, ONLY_NEW, reviewQuestion } from '../../../engine/stages/review/prompt'
import { problemsIn, reportsOf } from '../../../engine/stages/review/reports'
import { Workspace } from '../../../engine/workspace/workspace'
import type { Model } from '../../../models/model'
import { CrosscheckError } from '../../../shared/errors'
import { Journal } from '../../../shared/journal'
import { type ReviewInput, ReviewRequest } from '../../../shared/request'
import type { Outcome } from './outcome'

/** What one conversation needs to read a change at once, with all of its rules, and to look things up at length. */
export async function wholeChange(model: Model, signal: AbortSignal, input: ReviewInput) {
  const request = { ...ReviewRequest.parse({ input }), effort: 'deep' } as const
  const plan = await planReview(request, signal)
  const journal = new Journal('one-agent', () => {})
  const room = { ...roomFor(plan, request, model), relatedTokens: 0, ruleCharacters: Number.POSITIVE_INFINITY }
  const run = { request, plan, journal, room, signal, client: new ModelClient(model, request, journal, signal) }
  const [piece = []] = (await divide(plan, Number.MAX_SAFE_INTEGER, model, signal)).pieces
  return { run, view: new View(run, Workspace.of(plan, signal), 1, 0, piece) }
}

const BRIEF = `Review the change in every respect, as a senior engineer would before it is merged: correctness, security, performance, upkeep and the project's rules. Nobody checks your findings, so make sure of them. ${KEEP_BACK}`

/** The baseline: a reviewer's prompt and tools in one conversation, and no pipeline. */
export async function reviewByOneAgent(model: Model, signal: AbortSignal, input: ReviewInput): Promise<Outcome> {
  const { run, view } = await wholeChange(model, signal, input)
  const question = reviewQuestion({ reviewer: 'only', brief: BRIEF, hasTask: false, claim: run.plan.claim, known: [] })
  const outcome = await investigate(run, view, question, { again: ONLY_NEW })
  if (!outcome.ok)
    throw new CrosscheckError(
      'model',
      `The one agent failed. ${outcome.failure.message} Finished reviews are kept: run each --side by itself to give it other settings.`,
    )
  const reports = await reportsOf(problemsIn(outcome.answers.map(({ findings }) => findings)), view, 'agent')
  const { calls, usage } = run.journal.state
  return {
    model: model.info.name,
    findings: reports.map(({ file, lines, tier, title, quote, description }) => ({
      file,
      line: lines?.line ?? null,
      end_line: lines?.endLine ?? null,
      tier,
      title,
      quote,
      description,
    })),
    conversations: { review: 1 },
    calls: Object.keys(calls).length,
    usage,
    result: outcome.answers,
  }
}
