import { dirname, resolve } from 'node:path'
import { isEqual, uniq, uniqWith } from 'es-toolkit'
import { z } from 'zod'
import { CrosscheckError } from '../../shared/errors'
import type { Report } from '../../shared/finding'
import { gapBetween } from '../../shared/lines'
import type { ReviewRequestInput } from '../../shared/request'
import { confirmedFindings, type ReviewState } from '../../shared/state'
import { placeOf } from '../../shared/words'
import { runReview } from './bench'
import { parseJson, readText } from './data'
import { howMany, outOf, table } from './table'

const Sample = z.object({
  /** Relative to the labels. Its clean twin has `.clean` before the extension. */
  file: z.string(),
  problems: z.array(z.object({ lines: z.tuple([z.int(), z.int()]), kind: z.string(), by_rule: z.boolean() })),
})

/** A review with no model. Rejects if an analyser failed, since its silence would pass for a result. */
export async function analyseAlone(request: ReviewRequestInput, signal: AbortSignal): Promise<ReviewState> {
  const { state } = await runReview({ model: null, signal }, { ...request, revise: false })
  const failed = state.incomplete.find((reason) => reason.includes(' could not check '))
  if (failed) throw new CrosscheckError('internal', `An analyser failed. ${failed}`)
  return state
}

const FORMS = ['file', 'paste'] as const
type Form = (typeof FORMS)[number]

/** Only what a user is shown counts: no nit that the review sets aside, and no hint of the domain. */
async function analyse(path: string, form: Form, signal: AbortSignal) {
  const input =
    form === 'file' ? { kind: 'paths' as const, paths: [path] } : { kind: 'paste' as const, text: await readText(path) }
  const state = await analyseAlone({ input }, signal)
  const reports = confirmedFindings(state).flatMap((finding) => finding.reports)
  return { reports, seconds: (state.updatedAt - state.startedAt) / 1000 }
}

export async function scoreAnalysers(labelsPath: string, signal: AbortSignal) {
  const samples = parseJson(await readText(labelsPath), z.array(Sample).min(1), labelsPath)
  const problems = []
  const onCleanTwins = []
  const times = []
  for (const { file, problems: labelled } of samples) {
    const twin = file.replace(/\.\w+$/, '.clean$&')
    const analyseBoth = (name: string) =>
      Promise.all(
        FORMS.map(async (form) => ({ form, ...(await analyse(resolve(dirname(labelsPath), name), form, signal)) })),
      )
    const planted = await analyseBoth(file)
    const clean = await analyseBoth(twin)
    for (const {
      lines: [line, endLine],
      kind,
    } of labelled.filter(({ by_rule }) => by_rule)) {
      const lines = { line, endLine }
      const isThere = (report: Report) => report.lines && gapBetween(report.lines, lines) === 0
      problems.push({
        place: placeOf({ file, lines }),
        kind,
        rules: uniq(planted.flatMap(({ reports }) => reports.filter(isThere).flatMap(({ rule }) => rule?.id ?? []))),
        missedAs: planted.filter(({ reports }) => !reports.some(isThere)).map(({ form }) => form),
      })
    }
    const onTwin = clean.flatMap(({ reports }) => reports)
    onCleanTwins.push(
      ...uniqWith(
        onTwin.map(({ lines, rule }) => ({ place: placeOf({ file: twin, lines }), rule: rule?.id })),
        isEqual,
      ),
    )
    times.push(...[...planted, ...clean].map(({ seconds }) => seconds))
  }
  const found = howMany(problems, ({ missedAs }) => missedAs.length === 0)
  const recall = problems.length ? found / problems.length : 1
  return { recall, found, problems, onCleanTwins, slowestSeconds: Math.max(...times) }
}

export const analysersText = (score: Awaited<ReturnType<typeof scoreAnalysers>>): string =>
  table([
    ['Problems found, of those a rule can find', outOf(score.found, score.problems.length)],
    ...score.problems
      .filter(({ missedAs }) => missedAs.length > 0)
      .map(({ place, kind, missedAs }) => [`  missed as a ${missedAs.join(' and a ')}: ${place}`, kind]),
    ['Findings on clean twins', score.onCleanTwins.length],
    ...score.onCleanTwins.map(({ place, rule }) => [`  ${place}`, rule ?? '']),
    ['Seconds for the slowest file', score.slowestSeconds.toFixed(2)],
  ])
