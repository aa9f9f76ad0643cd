import { countBy, sumBy } from 'es-toolkit'
import { z } from 'zod'
import type { Model } from '../../models/model'
import { revisedText } from '../../shared/edit'
import { CrosscheckError } from '../../shared/errors'
import { confirmedFindings } from '../../shared/state'
import { answering, type Bench, inputsOf, requestFor, runReview, withGenerate } from './bench'
import { falseFinding, planting } from './harm'
import { fileNameOf, type Program } from './programs'
import { passesTests } from './run-tests'
import { howMany, outOf, table } from './table'

export const SIDES = ['buggy', 'planted'] as const
type Side = (typeof SIDES)[number]

const ProveOutcome = z.object({
  id: z.string(),
  /** Of each finding that was tried. A program that failed at any time counts as reproduced for a planted finding. */
  proofs: z.array(z.string()),
  standing: z.int(),
  /** The final code passes the hidden tests. */
  passes: z.boolean(),
  calls: z.record(z.string(), z.int()),
  sandboxSeconds: z.number(),
})
type ProveOutcome = z.infer<typeof ProveOutcome>

/** Skeptics uphold whatever has not been run, or a good model would leave the prover nothing to do. */
const gullible = (model: Model): Model =>
  withGenerate(model, async (call, options) => {
    if (call.purpose !== 'verify' || call.prompt.ask.includes('was run on the code'))
      return model.generate(call, options)
    return answering({ reason: 'It holds.', real: true, confidence: 'high' })
  })

export const proveTrial =
  (side: Side) =>
  (bench: Bench, program: Program): Promise<ProveOutcome> => {
    const { model: own, signal, settings } = bench
    if (!own) throw new CrosscheckError('usage', 'Proving needs a model. Name one with --model.')
    const [model, text] =
      side === 'buggy' ? [own, program.buggy] : [planting(gullible(own), falseFinding(program)), program.fixed]

    return bench.results.once(inputsOf(bench, `prove ${side}`, program), ProveOutcome, async () => {
      const request = { ...requestFor(program, text), ...settings, agents: ['correctness'], prove: true }
      const { state, events } = await runReview({ model, signal }, request)
      const proved = events.filter((event) => event.type === 'proved')
      const wasReproduced = proved.some(({ proof }) => proof.outcome === 'reproduced')
      const proofs = Object.values(state.findings).flatMap(({ proof }) => proof ?? [])
      return {
        id: program.id,
        proofs: side === 'planted' && wasReproduced ? ['reproduced'] : proofs.map(({ outcome }) => outcome),
        standing: howMany(confirmedFindings(state), ({ tier, rule }) => tier !== 'NIT' && !rule),
        passes: await passesTests(program, revisedText({ path: fileNameOf(program), text }, state.edits)),
        calls: countBy(Object.values(state.calls), ({ purpose }) => purpose),
        sandboxSeconds: sumBy(proved, ({ proof }) => (proof.after ?? proof.before)?.seconds ?? 0),
      }
    })
  }

export function proveSummary(cases: readonly ProveOutcome[]) {
  const perProgram = (amount: (outcome: ProveOutcome) => number) =>
    Number((sumBy(cases, amount) / cases.length).toFixed(2))
  return {
    programs: cases.length,
    reproduced: howMany(cases, ({ proofs }) => proofs.includes('reproduced')),
    withFinding: howMany(cases, ({ standing }) => standing > 0),
    passing: howMany(cases, ({ passes }) => passes),
    calls: perProgram(({ calls }) => sumBy(Object.values(calls), Number)),
    proveCalls: perProgram(({ calls }) => calls.prove ?? 0),
    sandboxSeconds: perProgram(({ sandboxSeconds }) => sandboxSeconds),
    cases,
  }
}

export const proveText = (score: ReturnType<typeof proveSummary>): string =>
  table([
    ['Programs with a finding reproduced', outOf(score.reproduced, score.programs)],
    ['Programs with a finding that stands', outOf(score.withFinding, score.programs)],
    ['Programs that pass the hidden tests at the end', outOf(score.passing, score.programs)],
    ['Calls for each program', score.calls],
    ['  of those, to prove', score.proveCalls],
    ['Seconds in the sandbox for each program', score.sandboxSeconds],
  ])
