import { writeBack } from '../engine/editing/write-back'
import { EXPORTS } from '../engine/export/formats'
import { finishedResult } from '../engine/export/result'
import { ReviewService } from '../engine/service'
import type { ModelLibrary } from '../models/library/library'
import { revisedText } from '../shared/edit'
import { CrosscheckError } from '../shared/errors'
import type { ReviewRequest } from '../shared/request'
import type { ReviewState } from '../shared/state'
import { count } from '../shared/words'
import { describePreview, previewOf } from './dry-run'
import { VERDICT_STATUS } from './exit-status'
import { type Session, withLibrary } from './model-options'
import { reviewProgress } from './progress'
import { commandWithReviewOptions, type ReviewFlags } from './review-options'
import { requestOf } from './review-request'
import { paintFor, printable, printableJson } from './terminal'
import { textReport } from './text-report'

export const reviewCommand = commandWithReviewOptions().action(async (paths, flags) => {
  const request = await requestOf(paths, flags)
  if (flags.dryRun) {
    const preview = await previewOf(request)
    process.stdout.write(flags.format === 'json' ? printableJson(preview) : describePreview(preview))
    return
  }

  const state = await withLibrary(flags, (library, session) => reviewHere(request, library, session))
  if (!state.plan || !state.verdict || !state.rating) {
    if (state.ending?.kind !== 'failed') throw new CrosscheckError('model', 'Stopped before the review began.')
    throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
  }
  process.stdout.write(outputOf(state, flags.format))
  process.exitCode = VERDICT_STATUS[state.verdict]
  if (flags.write) await writeEdits(state)
})

function outputOf(state: ReviewState, format: ReviewFlags['format']): string {
  if (format === 'text') return textReport(finishedResult(state), paintFor(process.stdout))
  const output = EXPORTS[format](state)
  // A patch has to keep every byte, so it alone can still hold an escape sequence.
  return format === 'patch' && process.stdout.isTTY ? printable(output) : output
}

/** After the result is printed, so that a file which has changed meanwhile costs nothing else. */
async function writeEdits({ plan, edits, ending }: ReviewState): Promise<void> {
  const say = (line: string) => process.stderr.write(`${printable(line)}\n`)
  if (ending?.kind !== 'done') {
    say('Wrote nothing: the review did not finish.')
    return
  }
  const revised = (plan?.files ?? [])
    .map((file) => ({ path: file.path, disk: file.disk, expected: file.text, text: revisedText(file, edits) }))
    .filter(({ expected, text }) => expected !== text)
  const changes = revised.flatMap(({ disk, expected, text }) => (disk ? { disk, expected, text } : []))
  await writeBack(changes)
  say(`Wrote ${count(changes.length, 'file')}.`)
  for (const { path } of revised.filter(({ disk }) => !disk)) {
    say(`Did not write ${path}: what was reviewed is not a file on disk. Its edits are in the patch.`)
  }
}

function reviewHere(request: ReviewRequest, library: ModelLibrary, { signal, status }: Session): Promise<ReviewState> {
  if (request.test) status.log('The test command will run code that the model has edited, with your permissions.')
  const service = new ReviewService(library)
  service.subscribe(reviewProgress(status))
  const { id, done } = service.start(request)
  signal.addEventListener('abort', () => service.stop(id))
  return done.finally(() => service.dispose())
}
