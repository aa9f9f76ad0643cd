import { uniqBy } from 'es-toolkit'
import { giveWay } from '../../platform/give-way'
import { together } from '../../platform/together'
import type { Stage } from '../../shared/events'
import { isMisquoted, type Report } from '../../shared/finding'
import { findingsThatAre, verificationOf } from '../../shared/state'
import { aggregate } from '../stages/conclude/verdict'
import { Views } from '../stages/material/view'
import { prove } from '../stages/prove/prove'
import { groupWithModel } from '../stages/reduce/doubtful'
import { reduce } from '../stages/reduce/reduce'
import { searchForHabits } from '../stages/reduce/systemic'
import { reportAddressing } from '../stages/review/addressed'
import { carryOver } from '../stages/review/carry'
import { review } from '../stages/review/review'
import { runAnalysers } from '../stages/review/rule-reports'
import { reportSecrets } from '../stages/review/secret-reports'
import { critiqueEdits, traceToEdits } from '../stages/revise/recheck'
import { HeadStart, revise } from '../stages/revise/revise'
import { faultsIn } from '../stages/revise/take-back'
import { hasModel, isTrusted, type Run } from '../stages/run'
import { SKEPTICS } from '../stages/verify/drop-rule'
import { verify } from '../stages/verify/verify'
import { type Dismissals, dismissedAmong } from '../triage/dismissals'
import { restoredAgain } from '../triage/restoring'
import type { TimeLimit } from './time-limit'

/** Returns the last views that were read. */
export async function runPasses(run: Run, dismissals?: Dismissals, limit?: TimeLimit): Promise<Views> {
  // Only now: nothing before this is kept half done, so a limit that counted it might never let a review begin.
  limit?.start(() => skepticRoundsToCome(run))
  for (let pass = 1; ; pass++) {
    const views = new Views(run, pass)
    const headStart = new HeadStart(run, views)
    const hasNewCode = await runPass(run, views, headStart, { dismissals, limit }).finally(() => headStart.settled())
    if (limit?.hasCutReading) {
      limit.runOut()
      run.signal.throwIfAborted()
    }
    if (!hasNewCode || pass >= run.request.passes || !isTrusted(run)) return views
  }
}

/** While reviewers are reading. Reports at one place are likely to merge, so they count once. */
function skepticRoundsToCome(run: Run): number {
  const { findings, passes } = run.journal.state
  if (!isTrusted(run) || passes.at(-1)?.stages.review !== 'running') return 0
  const blockers = Object.values(findings).filter(
    ({ standing, tier, rule }) => standing.kind === 'found' && tier === 'BLOCKER' && !rule?.certain,
  )
  const places = uniqBy(blockers, ({ id, file, lines }) => (lines ? `${file}:${lines.line}` : id))
  return Math.ceil((places.length * SKEPTICS.BLOCKER.length) / run.client.model.info.parallel)
}

/** Returns whether there is new code worth another pass. */
async function runPass(
  run: Run,
  views: Views,
  headStart: HeadStart,
  { dismissals, limit }: { dismissals?: Dismissals; limit?: TimeLimit },
): Promise<boolean> {
  const { journal, request, plan } = run
  const { state } = journal
  const { pass } = views
  /** `work` returns whether the model did its part. */
  const stage = async (name: Stage, work: () => Promise<boolean>) => {
    await giveWay()
    await run.pause?.waiting()
    run.signal.throwIfAborted()
    journal.emit({ type: 'stage', pass, stage: name, status: 'running' })
    const status = (await work()) ? 'done' : 'failed'
    journal.emit({ type: 'stage', pass, stage: name, status })
  }
  const noteGaps = (reasons: readonly string[]) => {
    for (const reason of reasons) journal.emit({ type: 'incomplete', reason })
  }
  const confirmedNow = () => findingsThatAre(state, 'confirmed').filter((finding) => finding.pass === pass)

  await stage('review', async () => {
    if (pass === 1) {
      reportSecrets(run)
      await runAnalysers(run)
    }
    if (!hasModel(run)) return true
    if (pass === 1) reportAddressing(run)
    await giveWay()
    const [unread = [], unchecked = []] = await together([
      pass === 1 || request.effort === 'deep' ? review(run, views) : Promise.resolve([]),
      critiqueEdits(run, views),
    ])
    if (pass === 1) carryOver(run)
    noteGaps([...unread, ...unchecked])
    return !state.passes.at(-1)?.reviews.some(({ failed }) => failed)
  })
  await stage('reduce', async () => {
    await searchForHabits(run)
    const dismissed = await dismissedAmong(plan, findingsThatAre(state, 'found'), dismissals)
    const group = isTrusted(run)
      ? <Item extends Report>(reports: Item[]) => groupWithModel(reports, run.client, pass)
      : undefined
    for (const event of await reduce(state, dismissed, group)) journal.emit(event)
    return true
  })
  await stage('verify', async () => {
    // An edit is written with its finding's reproduction in view, so then it has no head start.
    await verify(run, views, request.prove ? undefined : headStart.open())
    if (!isTrusted(run)) return true
    const untraced = pass > 1 ? await traceToEdits(run, views) : []
    noteGaps(untraced)
    if (request.prove) await prove(run, views)
    return (
      untraced.length === 0 &&
      !confirmedNow().some((finding) => verificationOf(finding) === 'unverified' && !isMisquoted(finding))
    )
  })

  if (pass === 1) for (const event of restoredAgain(state)) journal.emit(event)

  // The verdict is about the code as submitted, so it need not wait for the edits; an approval waits for all reading.
  const early = aggregate(state)
  const isAllRead = !limit?.hasCutReading && request.effort !== 'deep'
  if (pass === 1 && (isAllRead || early.verdict === 'CHANGES REQUESTED')) journal.emit({ type: 'aggregated', ...early })

  if (!request.revise || (faultsIn(state).length === 0 && confirmedNow().length === 0)) {
    journal.emit({ type: 'stage', pass, stage: 'revise', status: 'skipped' })
    return false
  }
  await stage('revise', () => revise(run, views, headStart))
  return state.edits.some(
    (edit) => edit.pass === pass && edit.findings.some((id) => state.findings[id]?.tier !== 'NIT'),
  )
}
