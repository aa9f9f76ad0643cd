import { randomUUID } from 'node:crypto'
import { intersection } from 'es-toolkit'
import { createAnalysers } from '../../engine/analysers/analysers'
import { placeInResult } from '../../engine/export/places'
import { finishedResult } from '../../engine/export/result'
import { runReview } from '../../engine/pipeline/run-review'
import { Dismissals } from '../../engine/triage/dismissals'
import { commitOf, openRepository } from '../../platform/git/repository'
import type { ReviewEvent } from '../../shared/events'
import { Journal } from '../../shared/journal'
import { ReviewRequest } from '../../shared/request'
import { NO_MODEL } from '../../shared/settings'
import type { ReviewState } from '../../shared/state'
import { count, oneLine } from '../../shared/words'
import { type FailOn, failingFindings, gateStatus, shortfalls, whyEmpty } from '../gate'
import { shortId } from '../references'
import { remark } from '../say'
import { complain, paintFor } from '../terminal'
import { describeFinding } from '../text-report'

/** In a merge, a file that is as either side had it is not this commit's work. Undefined outside a merge. */
async function mergedFiles(index: string | undefined): Promise<string[] | undefined> {
  const usual = await openRepository('.')
  if (!usual || !(await commitOf(usual, 'MERGE_HEAD'))) return undefined
  const git = index ? usual.withIndex(index) : usual
  const changedFrom = (side: string) => git.list(['diff', '--cached', '--name-only', '-z', '--no-renames', side, '--'])
  const both = intersection(await changedFrom('HEAD'), await changedFrom('MERGE_HEAD'))
  return both.map((path) => `${git.folder}/${path}`)
}

/** Here and not in the app, where it would wait its turn. */
async function analyse(request: ReviewRequest, publish: (event: ReviewEvent) => void): Promise<ReviewState> {
  const [journal, analysers] = [new Journal(randomUUID(), publish), createAnalysers()]
  journal.emit({ type: 'started', request })
  return runReview(request, {
    journal,
    analysers,
    dismissals: new Dismissals(),
    signal: new AbortController().signal,
    openModel: async () => null,
    adviceInsteadOf: () => '',
  }).finally(analysers.dispose)
}

/** So that its findings can be dismissed or asked about. False if the history cannot take it. */
async function keep(id: string, events: readonly ReviewEvent[]): Promise<boolean> {
  const [{ History }, { Recording }] = await Promise.all([
    import('../../engine/history/history'),
    import('../../engine/history/recording'),
  ])
  const history = new History()
  const recording = new Recording(id, history, () => {})
  for (const event of events) recording.journal.emit(event)
  recording.save()
  recording.cancelSave()
  history.close()
  return recording.isSaved
}

/** Only a finding stops a commit. A failure would also stop the commit that mends it, such as of the team's config. */
export async function checkCommit(failOn: FailOn): Promise<number> {
  const index = process.env.GIT_INDEX_FILE || undefined
  const paths = await mergedFiles(index)
  if (paths?.length === 0) return 0
  const input = { kind: 'git', cwd: process.cwd(), target: { kind: 'staged' }, index, paths }
  const events: ReviewEvent[] = []
  const request = ReviewRequest.parse({ input, model: NO_MODEL, revise: false, passes: 1 })
  const state = await analyse(request, (event) => events.push(event))
  if (whyEmpty(state)) return 0
  if (!state.verdict && state.ending?.kind === 'failed') {
    complain(`This commit was NOT checked. ${state.ending.failure.message}`)
    return 0
  }

  for (const reason of shortfalls(state)) complain(`NOT checked: ${reason}`)
  const failing = new Set(failingFindings(state, failOn).map(({ id }) => id))
  const look = { paint: paintFor(process.stderr), columns: process.stderr.columns }
  for (const [at, finding] of finishedResult(state).findings.entries()) {
    if (failing.has(finding.id)) process.stderr.write(`${describeFinding(finding, at + 1, look)}\n\n`)
    else if (finding.tier !== 'NIT') complain(oneLine(`${placeInResult(finding)}: ${finding.title}`))
  }
  if (failing.size === 0) return 0
  complain(`The commit was stopped by ${count(failing.size, 'finding')}. To commit anyway: git commit --no-verify`)
  if (await keep(state.id, events))
    remark(`If one is wrong: crosscheck dismiss ${shortId(state.id)} NUMBER --reason "why"`)
  return gateStatus(state, failOn)
}
