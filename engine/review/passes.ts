import type { Stage } from '../../shared/events'
import type { Plan } from '../../shared/source'
import { findingsThatAre } from '../../shared/state'
import type { Journal } from '../journal'
import { changedLineCount } from '../prompts/roster'
import { runAnalysers } from './analyse'
import { together } from './asker'
import { recheckFixes, traceToEdits } from './recheck'
import { reduce, SMALL_CHANGE_LINES } from './reduce'
import { review } from './review'
import { revise } from './revise'
import { hasModel, isTrusted, type Run, type View, viewOf } from './run'
import { verify } from './verify'

/** Returns the last view that was read. */
export async function runPasses(run: Run): Promise<View> {
  let view = viewOf(run, 1, [])
  while ((await runPass(run, view)) && view.pass < run.request.passes && isTrusted(run)) {
    view = viewOf(run, view.pass + 1, run.journal.state.edits)
  }
  return view
}

/** Returns whether there is new code worth another pass. */
async function runPass(run: Run, view: View): Promise<boolean> {
  const { journal, request, plan } = run
  const { pass } = view
  const stage = async <Result>(name: Stage, work: () => Result | Promise<Result>) => {
    run.signal.throwIfAborted()
    journal.emit({ type: 'stage', pass, stage: name, status: 'running' })
    const result = await work()
    journal.emit({ type: 'stage', pass, stage: name, status: 'done' })
    return result
  }

  const failedFixes = await stage('review', async () => {
    if (pass === 1) await runAnalysers(run)
    if (!hasModel(run)) return []
    return (await together([review(run, view).then(() => []), recheckFixes(run, view)])).flat()
  })
  await stage('reduce', () => reduceFound(journal, plan))
  const harm = await stage('verify', async () => {
    await verify(run, view)
    return isTrusted(run) ? traceToEdits(run, view) : []
  })

  const faults = [...failedFixes, ...harm]
  const isNew = findingsThatAre(journal.state, 'confirmed').some((finding) => finding.pass === pass)
  if (!request.revise || (faults.length === 0 && !isNew)) {
    journal.emit({ type: 'stage', pass, stage: 'revise', status: 'skipped' })
    return false
  }
  await stage('revise', () => revise(run, view, faults))
  const { edits, findings } = journal.state
  return edits.some((edit) => edit.pass === pass && edit.findings.some((id) => findings[id]?.tier !== 'NIT'))
}

export function reduceFound(journal: Journal, plan: Plan): void {
  const keepNits = changedLineCount(plan.files) < SMALL_CHANGE_LINES
  for (const event of reduce(journal.state, { keepNits })) journal.emit(event)
}
