import { dirname, resolve } from 'node:path'
import { z } from 'zod'
import { CrosscheckError } from '../../shared/errors'
import { gapBetween } from '../../shared/lines'
import { Domain, type ReviewRequestInput } from '../../shared/request'
import type { ReviewState } from '../../shared/state'
import { placeOf } from '../../shared/words'
import { runReview } from './bench'
import { parseJson, readText } from './data'
import { howMany, outOf, table } from './table'

const Sample = z.object({
  /** Relative to the labels. Its clean twin has `.clean` before the extension. */
  file: z.string(),
  domain: Domain,
  problems: z.array(z.object({ lines: z.tuple([z.int(), z.int()]), kind: z.string(), by_rule: z.boolean() })),
})

/** A review with no model. Rejects if an analyser failed, since its silence would pass for a result. */
export async function analyseAlone(request: ReviewRequestInput, signal: AbortSignal): Promise<ReviewState> {
  const { state } = await runReview({ model: null, signal }, { ...request, revise: false })
  const failed = state.incomplete.find((reason) => reason.includes(' could not check '))
  if (failed) throw new CrosscheckError('internal', `An analyser failed. ${failed}`)
  return state
}

/** Every report counts, even a nit that a review would set aside. */
async function analyse(path: string, domain: Domain, signal: AbortSignal) {
  const state = await analyseAlone({ input: { kind: 'paths', paths: [path] }, domain }, signal)
  return { reports: Object.values(state.findings), seconds: (state.updatedAt - state.startedAt) / 1000 }
}

export async function scoreAnalysers(labelsPath: string, signal: AbortSignal) {
  const samples = parseJson(await readText(labelsPath), z.array(Sample).min(1), labelsPath)
  const problems = []
  const onCleanTwins = []
  const times = []
  for (const { file, domain, problems: labelled } of samples) {
    const twin = file.replace(/\.\w+$/, '.clean$&')
    const planted = await analyse(resolve(dirname(labelsPath), file), domain, signal)
    const clean = await analyse(resolve(dirname(labelsPath), twin), domain, signal)
    for (const {
      lines: [line, endLine],
      kind,
    } of labelled.filter(({ by_rule }) => by_rule)) {
      const lines = { line, endLine }
      const there = planted.reports.filter((report) => report.lines && gapBetween(report.lines, lines) === 0)
      problems.push({ place: placeOf({ file, lines }), kind, rules: there.flatMap(({ rule }) => rule?.id ?? []) })
    }
    onCleanTwins.push(
      ...clean.reports.map(({ lines, rule }) => ({ place: placeOf({ file: twin, lines }), rule: rule?.id })),
    )
    times.push(planted.seconds, clean.seconds)
  }
  const found = howMany(problems, ({ rules }) => rules.length > 0)
  const recall = problems.length ? found / problems.length : 1
  return { recall, found, problems, onCleanTwins, slowestSeconds: Math.max(...times) }
}

export const analysersText = (score: Awaited<ReturnType<typeof scoreAnalysers>>): string =>
  table([
    ['Problems found, of those a rule can find', outOf(score.found, score.problems.length)],
    ...score.problems.filter(({ rules }) => rules.length === 0).map(({ place, kind }) => [`  missed: ${place}`, kind]),
    ['Findings on clean twins', score.onCleanTwins.length],
    ...score.onCleanTwins.map(({ place, rule }) => [`  ${place}`, rule ?? '']),
    ['Seconds for the slowest file', score.slowestSeconds.toFixed(2)],
  ])
