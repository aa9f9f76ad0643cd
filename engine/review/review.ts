import { differenceWith, isEqual, sumBy, uniq, uniqBy } from 'es-toolkit'
import type { Report } from '../../shared/finding'
import { findingsThatAre, hasFitModel } from '../../shared/state'
import { count } from '../../shared/words'
import { mapGently } from '../give-way'
import { MOST_FINDINGS, reviewQuestion } from '../prompts/review'
import { findsBlockers, reviewerNamed } from '../prompts/roster'
import { isAboutAddressing } from './addressed'
import { together } from './asker'
import { SKEPTICS } from './drop-rule'
import { askWithLookUps } from './look-up'
import { reportsOf, salvage } from './reports'
import type { AskingRun } from './run'
import { OUT_OF_TIME } from './time-limit'
import type { View, Views } from './view'

interface Reading {
  readonly summary: string
  readonly found: number
  readonly failure?: string
}

/** Stage 1: every reviewer reads each piece, and findings appear as each reading ends. */
export async function review(run: AskingRun, views: Views): Promise<void> {
  const { journal, plan, request } = run
  // Words addressed to the reviewer must not be repeated in its job.
  const known = findingsThatAre(journal.state, 'confirmed', 'dropped', 'found').filter((old) => !isAboutAddressing(old))
  const readings = new Map<string, Promise<Reading>[]>(plan.agents.map((agent) => [agent, []]))

  // Piece by piece, so that calls which share their code are queued together.
  const work = await mapGently(await views.toReview(), (view) => {
    const files = view.drafts.map(({ file }) => file)
    const applies = (agent: string) => request.agents || reviewerNamed(agent, plan.project).applies(files, plan.project)
    const knownHere = known.filter((finding) => views.showing(finding) === view)
    return { view, knownHere, agents: plan.agents.filter(applies), own: [] as Promise<Reading>[] }
  })
  // Short of time, the reviewers that find most blockers read every piece before the others read any.
  const goesFirst = (agent: string) => !run.limit || findsBlockers(agent)
  for (const isUrgent of [true, false]) {
    for (const { view, knownHere, agents, own } of work) {
      for (const agent of agents.filter((agent) => goesFirst(agent) === isUrgent)) {
        const reading = hearReviewer(run, { ...view, isUrgent }, agent, knownHere)
        readings.get(agent)?.push(reading)
        own.push(reading)
      }
    }
  }
  const pieces = work.map(async ({ view, own }) => {
    const isRead = (await together(own)).every(({ failure }) => !failure)
    if (isRead && view.pass === 1) journal.emit({ type: 'piece-read', piece: view.piece })
  })
  const reviewers = [...readings].map(async ([agent, own]) => sumUp(run, views.pass, agent, await together(own)))
  await together([...pieces, ...reviewers])
  run.limit?.keepBack(0)
}

function sumUp({ journal }: AskingRun, pass: number, agent: string, readings: readonly Reading[]): void {
  const failed = readings.filter(({ failure }) => failure)
  const [only] = readings.length === 1 ? readings : []
  if (failed.length === 0) {
    const found = count(
      sumBy(readings, (reading) => reading.found),
      'finding',
    )
    const summary = only?.summary ?? `Read ${count(readings.length, 'piece')} and reported ${found}.`
    journal.emit({ type: 'reviewed', pass, agent, summary, failed: false })
    return
  }
  const where = journal.state.pieces.length > 1 ? ` on ${failed.length} of ${count(readings.length, 'piece')}` : ''
  const causes = uniq(failed.map(({ failure }) => failure)).join(' ')
  const isCut = causes === OUT_OF_TIME.message
  const summary = isCut ? `Ran out of time${where}.` : `Failed${where}. ${causes}`
  journal.emit({ type: 'reviewed', pass, agent, summary, failed: true })
  // The review's ending gives this reason, once for all reviewers.
  if (isCut) return
  journal.emit({ type: 'incomplete', reason: `The ${agent} reviewer failed${where} in pass ${pass}. ${causes}` })
}

async function hearReviewer(run: AskingRun, view: View, agent: string, known: readonly Report[]): Promise<Reading> {
  const { journal, asker, request, plan } = run
  const hasTask = Boolean(request.task?.trim())
  const brief = reviewerNamed(agent, plan.project).brief(view.drafts.map(({ file }) => file))
  const question = reviewQuestion({ agent, brief, hasTask, known, tests: journal.state.testRuns.at(-1) })
  const reply = await askWithLookUps(run, question, async (asked) => {
    const first = await asker.attempt(view, asked, 1)
    // A second try could come back with less, so it is made only when there is nothing to lose.
    const isFinal = first.ok || first.failure === OUT_OF_TIME.message || salvage(first.text).length > 0
    return isFinal ? first : asker.attempt(view, asked, 2)
  })

  const written = reply.ok ? reply.answer.findings : salvage(reply.text)
  const problems = [...written, ...differenceWith(reply.guess?.findings ?? [], written, isEqual)]
  for (const report of reportsOf(problems, view, agent)) journal.emit({ type: 'found', report })
  keepTimeForSkeptics(run)
  if (!reply.ok) return { summary: '', found: problems.length, failure: reply.failure }

  const intent = reply.answer.intent.trim()
  if (!hasTask && intent) journal.emit({ type: 'intent-assumed', intent })
  if (problems.length === MOST_FINDINGS && problems.at(-1)?.tier !== 'NIT') {
    const reason = `The ${agent} reviewer reached its limit of ${MOST_FINDINGS} findings, so there may be more.`
    journal.emit({ type: 'incomplete', reason })
  }
  return { summary: reply.answer.summary.trim(), found: problems.length }
}

/** Reports at one place are likely to merge, so they count once. */
function keepTimeForSkeptics({ limit, journal, asker }: AskingRun): void {
  if (!limit || !hasFitModel(journal.state)) return
  const blockers = Object.values(journal.state.findings).filter(
    ({ standing, tier, rule }) => standing.kind === 'found' && tier === 'BLOCKER' && !rule?.certain,
  )
  const places = uniqBy(blockers, ({ id, file, lines }) => (lines ? `${file}:${lines.line}` : id))
  limit.keepBack(Math.ceil((places.length * SKEPTICS.BLOCKER.length) / asker.model.info.parallel))
}
