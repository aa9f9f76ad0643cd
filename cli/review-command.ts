import { difference, uniq } from 'es-toolkit'
import { EMPTY_SARIF } from '../engine/export/sarif'
import type { StartedReview } from '../engine/service/app-socket/client'
import { CrosscheckError } from '../shared/errors'
import { confirmedFindings, editableFiles, type ReviewState, writableEdits } from '../shared/state'
import { count } from '../shared/words'
import { describePreview, previewOf } from './dry-run'
import { VERDICT_STATUS } from './exit-status'
import { gateStatus, whyEmpty } from './gate'
import { outputOf } from './output'
import { reviewProgress } from './progress'
import { shortId } from './references'
import { commandWithReviewOptions, type ReviewFlags } from './review-options'
import { requestOf } from './review-request'
import { remark } from './say'
import { withHost } from './session'
import { printableJson } from './terminal'

export const reviewCommand = commandWithReviewOptions().action(async (paths, flags) => {
  const request = await requestOf(paths, flags)
  if (flags.dryRun) {
    const preview = await previewOf(request)
    process.stdout.write(flags.format === 'json' ? printableJson(preview) : describePreview(preview))
    return
  }

  await withHost(flags, async (host, session) => {
    const { status, signal } = session
    if (request.test && !request.prove)
      status.log('The test command will run code that the model has edited, with your permissions.')
    const review = await host.review(request, signal)
    if (review.isInApp) status.log('Handed to the Crosscheck app, which takes its reviews in turn.')
    try {
      const state = await review.finish(reviewProgress(status), signal)
      report(state, flags)
      if (flags.format === 'text' && state.model && confirmedFindings(state).length > 0)
        remark(`To ask about a finding: crosscheck ask ${shortId(state.id)} NUMBER "why?"`)
      if (flags.write) await writeEdits(state, review)
      else if (flags.format === 'text' && canWrite(state)) {
        remark('No file was changed. To apply the patch, run again with --write.')
      }
    } finally {
      await review.close()
    }
  })
})

function report(state: ReviewState, flags: ReviewFlags): void {
  const { failOn, format } = flags
  const empty = failOn && whyEmpty(state)
  if (empty) {
    remark(empty)
    // The next step of a pipeline still needs something to parse.
    if (format === 'sarif') process.stdout.write(printableJson(EMPTY_SARIF))
    if (format === 'json') process.stdout.write(printableJson({ verdict: null, findings: [], reason: empty }))
    return
  }
  if (!state.plan || !state.verdict || !state.rating) {
    if (state.ending?.kind !== 'failed') throw new CrosscheckError('model', 'Stopped before the review began.')
    throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
  }
  process.stdout.write(outputOf(state, format))
  const status = failOn ? gateStatus(state, failOn) : VERDICT_STATUS[state.verdict]
  process.exitCode = status
  if (failOn && status === 0 && state.verdict !== 'APPROVED') remark(`Passed: no finding fails --fail-on ${failOn}.`)
}

const canWrite = (state: ReviewState) => state.ending?.kind === 'done' && writableEdits(state).length > 0

/** After the result is printed, so that a file which has changed meanwhile costs nothing else. */
async function writeEdits(state: ReviewState, review: StartedReview): Promise<void> {
  if (state.ending?.kind !== 'done') {
    remark('Wrote nothing: the review did not finish.')
    return
  }
  const written = await review.write().catch((error: unknown) => {
    remark('The edits are not lost: --format patch prints them.')
    throw error
  })
  remark(`Wrote ${count(written, 'file')}.`)
  const left = uniq(difference(state.edits, writableEdits(state)).map(({ file }) => file))
  const causes = editableFiles(state).flatMap(({ path, disk }) => (!disk && left.includes(path) ? path : []))
  if (left.length === 0) return
  remark(
    `Did not write the edits of ${left.join(', ')}: ${causes.join(', ')}, as reviewed, is not a file on disk, or the one there differs. The edits are in the patch.`,
  )
}
