import type { Stage } from '../../shared/events'
import { findingsThatAre } from '../../shared/state'
import { giveWay, mapGently } from '../give-way'
import { reportAddressing } from './addressed'
import { runAnalysers } from './analyse'
import { together } from './asker'
import { recheckFixes, traceToEdits } from './recheck'
import { reduce } from './reduce'
import { review } from './review'
import { HeadStart, revise } from './revise'
import { hasModel, isTrusted, type Run } from './run'
import { searchForHabits } from './systemic'
import { verify } from './verify'
import { Views } from './view'

/** Returns the last views that were read. */
export async function runPasses(run: Run): Promise<Views> {
  for (let pass = 1; ; pass++) {
    const views = new Views(run, pass)
    const headStart = new HeadStart(run, views)
    const hasNewCode = await runPass(run, views, headStart).finally(() => headStart.settled())
    if (run.limit?.hasCutReading) {
      run.limit.runOut()
      run.signal.throwIfAborted()
    }
    if (!hasNewCode || pass >= run.request.passes || !isTrusted(run)) return views
  }
}

/** Returns whether there is new code worth another pass. */
async function runPass(run: Run, views: Views, headStart: HeadStart): Promise<boolean> {
  const { journal, request } = run
  const { pass } = views
  const stage = async <Result>(name: Stage, work: () => Result | Promise<Result>) => {
    await giveWay()
    await run.pause?.waiting()
    run.signal.throwIfAborted()
    journal.emit({ type: 'stage', pass, stage: name, status: 'running' })
    const result = await work()
    await giveWay()
    journal.emit({ type: 'stage', pass, stage: name, status: 'done' })
    return result
  }

  const failedFixes = await stage('review', async () => {
    if (pass === 1) await runAnalysers(run)
    if (!hasModel(run)) return []
    if (pass === 1) await reportAddressing(run)
    return (await together([review(run, views).then(() => []), recheckFixes(run, views)])).flat()
  })
  await stage('reduce', async () => {
    await searchForHabits(run)
    const dismissed = await run.dismissals?.among(run.plan, findingsThatAre(journal.state, 'found'))
    await giveWay()
    await mapGently(reduce(journal.state, dismissed ?? new Map()), (event) => journal.emit(event))
  })
  const harm = await stage('verify', async () => {
    await verify(run, views, headStart.begin)
    return isTrusted(run) ? traceToEdits(run, views) : []
  })

  const faults = [...failedFixes, ...harm]
  const isNew = findingsThatAre(journal.state, 'confirmed').some((finding) => finding.pass === pass)
  if (!request.revise || (faults.length === 0 && !isNew)) {
    journal.emit({ type: 'stage', pass, stage: 'revise', status: 'skipped' })
    return false
  }
  await stage('revise', () => revise(run, views, faults, headStart))
  const { edits, findings } = journal.state
  return edits.some((edit) => edit.pass === pass && edit.findings.some((id) => findings[id]?.tier !== 'NIT'))
}
