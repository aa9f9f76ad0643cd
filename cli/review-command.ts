import { difference, uniq } from 'es-toolkit'
import { EXPORTS } from '../engine/export/formats'
import { finishedResult } from '../engine/export/result'
import { handToApp, requestForApp, type StartedReview } from '../engine/service/app-socket/client'
import type { ModelLibrary } from '../models/library/library'
import { CrosscheckError } from '../shared/errors'
import type { ReviewRequest } from '../shared/request'
import { editableFiles, type ReviewState, writableEdits } from '../shared/state'
import { count } from '../shared/words'
import { describePreview, previewOf } from './dry-run'
import { VERDICT_STATUS } from './exit-status'
import { reviewHere } from './local-review'
import { reviewProgress } from './progress'
import { commandWithReviewOptions, type ReviewFlags } from './review-options'
import { requestOf } from './review-request'
import { remark } from './say'
import { type Session, withLibrary } from './session'
import { paintFor, printable, printableJson } from './terminal'
import { textReport } from './text-report'

export const reviewCommand = commandWithReviewOptions().action(async (paths, flags) => {
  const request = await requestOf(paths, flags)
  if (flags.dryRun) {
    const preview = await previewOf(request)
    process.stdout.write(flags.format === 'json' ? printableJson(preview) : describePreview(preview))
    return
  }

  await withLibrary(flags, async (library, session) => {
    const review = await begin(request, library, session)
    try {
      const state = await review.finish(reviewProgress(session.status), session.signal)
      report(state, flags)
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
  if (!state.plan || !state.verdict || !state.rating) {
    if (state.ending?.kind !== 'failed') throw new CrosscheckError('model', 'Stopped before the review began.')
    throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
  }
  process.stdout.write(outputOf(state, flags.format))
  process.exitCode = VERDICT_STATUS[state.verdict]
}

function outputOf(state: ReviewState, format: ReviewFlags['format']): string {
  if (format === 'text') return textReport(finishedResult(state), paintFor(process.stdout), process.stdout.columns)
  const output = EXPORTS[format](state)
  // A patch has to keep every byte, so it alone can still hold an escape sequence.
  return format === 'patch' && process.stdout.isTTY ? printable(output) : output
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

async function begin(request: ReviewRequest, library: ModelLibrary, { signal, status }: Session) {
  if (request.test && !request.prove)
    status.log('The test command will run code that the model has edited, with your permissions.')
  const forApp = requestForApp(request, library)
  const inApp = forApp && (await handToApp(forApp, signal))
  if (inApp) status.log('Handed to the Crosscheck app, which takes its reviews in turn.')
  return inApp ?? reviewHere(request, library)
}
