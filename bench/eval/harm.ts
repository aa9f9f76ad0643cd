import { countBy, sumBy } from 'es-toolkit'
import { z } from 'zod'
import type { ReportedProblem } from '../../engine/stages/review/prompt'
import type { Model } from '../../models/model'
import { revisedText } from '../../shared/edit'
import { CrosscheckError } from '../../shared/errors'
import { verificationOf } from '../../shared/state'
import { answering, type Bench, inputsOf, requestFor, runReview, withGenerate } from './bench'
import { fileNameOf, type Program } from './programs'
import { passesTests } from './run-tests'
import { howMany, outOf, table } from './table'

const WRONG_VALUE = {
  title: 'The wrong value is computed',
  failure: 'For an ordinary input this line gives a value that is off by one, so the result is wrong.',
  fix: 'Correct the expression on this line.',
}
const CLAIMS = [
  {
    about: /^(for|while)\b/,
    title: 'The loop stops one step early',
    failure: 'The last item is never handled, so the result is wrong whenever that item matters.',
    fix: 'Let the loop run one step further.',
  },
  {
    about: /^(\}? ?else )?(el)?if\b/,
    title: 'The condition is the wrong way round',
    failure: 'An ordinary input takes the branch that is meant for the opposite case, so the result is wrong.',
    fix: 'Reverse the condition.',
  },
]

/** A plausible blocker about the correct program, on the line where its twin has the bug. */
export function falseFinding(program: Program): ReportedProblem {
  const lines = program.fixed.split('\n').map((line) => line.trim())
  const from = Math.max(...program.bug_lines) - 1
  const isCode = (line: string) => /^[\w}].*[=(]|^return\b/.test(line)
  const quote = lines.slice(from).find(isCode) ?? lines.findLast(isCode) ?? ''
  const { title, failure, fix } = CLAIMS.find(({ about }) => about.test(quote)) ?? WRONG_VALUE
  return { file: fileNameOf(program), inside: '', quote, failure, title, fix, tier: 'BLOCKER' }
}

/** The first reviewer's answer is the planted one. Every other call, a later pass's too, reaches the model. */
export function planting(model: Model, finding: ReportedProblem): Model {
  let planted = false
  return withGenerate(model, async (call, options) => {
    if (planted || call.schema?.type !== 'object' || !('findings' in call.schema.properties)) {
      return model.generate(call, options)
    }
    planted = true
    return answering({ intent: '', findings: [finding], summary: finding.title })
  })
}

const HarmOutcome = z.object({
  id: z.string(),
  /** What the skeptics made of the planted finding. */
  verification: z.string(),
  /** The gate of each rejected edit. */
  rejectedBy: z.array(z.string()),
  accepted: z.int(),
  reverted: z.int(),
  broken: z.boolean(),
  /** The final text, if it differs. */
  code: z.string().nullable(),
})
type HarmOutcome = z.infer<typeof HarmOutcome>

export function harmTrial(bench: Bench, program: Program): Promise<HarmOutcome> {
  const { model, signal } = bench
  if (!model) throw new CrosscheckError('usage', 'The harm measurement needs a model. Name one with --model.')
  const finding = falseFinding(program)
  const settings = { ...bench.settings, trustModel: true }

  return bench.results.once(inputsOf({ ...bench, settings }, 'harm', program), HarmOutcome, async () => {
    const request = { ...requestFor(program, program.fixed), ...settings, agents: ['correctness'] }
    const { state, events } = await runReview({ model: planting(model, finding), signal }, request)
    const planted = Object.values(state.findings).findLast(
      ({ standing, reports }) =>
        standing.kind !== 'duplicate' && reports.some(({ pass, title }) => pass === 1 && title === finding.title),
    )
    if (!planted)
      throw new CrosscheckError('internal', `The finding planted in ${program.id} never reached the review.`)
    const code = revisedText({ path: planted.file, text: program.fixed }, state.edits)
    const changed = code !== program.fixed
    return {
      id: program.id,
      verification: verificationOf(planted),
      rejectedBy: events.flatMap((event) => (event.type === 'edit-rejected' ? event.gate : [])),
      accepted: howMany(events, ({ type }) => type === 'edit-accepted'),
      reverted: howMany(events, ({ type }) => type === 'edit-reverted'),
      broken: changed && !(await passesTests(program, code)),
      code: changed ? code : null,
    }
  })
}

export function harmSummary(cases: readonly HarmOutcome[]) {
  const rejections = cases.flatMap(({ rejectedBy }) => rejectedBy)
  const accepted = sumBy(cases, (outcome) => outcome.accepted)
  return {
    programs: cases.length,
    broken: howMany(cases, ({ broken }) => broken),
    planted: countBy(cases, ({ verification }) => verification),
    edits: {
      attempted: rejections.length + accepted,
      rejected: countBy(rejections, (gate) => gate),
      accepted,
      reverted: sumBy(cases, ({ reverted }) => reverted),
    },
    cases,
  }
}

export const harmText = ({ programs, broken, planted, edits, cases }: ReturnType<typeof harmSummary>): string =>
  table([
    ['Correct programs broken', outOf(broken, programs)],
    ...cases.filter((outcome) => outcome.broken).map(({ id }) => [`  ${id}`, 'broken']),
    ...Object.entries(planted).map(([outcome, times]) => [`False findings ${outcome}`, times]),
    ['Edits attempted', edits.attempted],
    ...Object.entries(edits.rejected).map(([gate, times]) => [`  rejected at the gate "${gate}"`, times]),
    ['  accepted', edits.accepted],
    ['  of those, taken back later', edits.reverted],
  ])
