import { buffer } from 'node:stream/consumers'
import { Option } from '@commander-js/extra-typings'
import { writeBack } from '../engine/editing/write-back'
import { handoff } from '../engine/export/handoff'
import { resultOf } from '../engine/export/result'
import { decodeText } from '../engine/intake/decode'
import { ReviewService } from '../engine/service'
import type { ModelLibrary } from '../models/library/library'
import { revisedText } from '../shared/edit'
import { CrosscheckError, describeIssues } from '../shared/errors'
import { Domain, Effort, MAX_PASSES, type ReviewInput, ReviewRequest } from '../shared/request'
import type { ReviewResult } from '../shared/result'
import type { ReviewState } from '../shared/state'
import { count } from '../shared/words'
import { VERDICT_STATUS } from './exit-status'
import { modelCommand, type Session, wholeNumber, withLibrary } from './model-options'
import { reviewProgress } from './progress'
import { paintFor, printable, printableJson } from './terminal'
import { textReport } from './text-report'

const FORMATS = {
  text: (result) => textReport(result, paintFor(process.stdout)),
  json: (result) => printableJson(result),
  handoff: (_, state) => printable(handoff(state)),
} satisfies Record<string, (result: ReviewResult, state: ReviewState) => string>

const commaList = (value: string) => value.split(',').map((item) => item.trim())

export const reviewCommand = modelCommand('review')
  .description('review files, or code from standard input')
  .argument('[paths...]', 'files to review, or - for standard input')
  .option('--task <text>', 'what the code is meant to do')
  .addOption(new Option('--domain <domain>', 'the checklist to use; found if not given').choices(Domain.options))
  .option('--passes <n>', `the most passes to make, from 1 to ${MAX_PASSES} (default: 2)`, wholeNumber)
  .addOption(new Option('--effort <effort>', 'how many reviewers, and how long they think').choices(Effort.options))
  .option('--agents <names>', 'reviewers by name, with commas between', commaList)
  .option('--no-revise', 'report findings, and propose no edits')
  .option('--write', 'apply the accepted edits to the files')
  .option('--test-command <command>', 'run this on a copy, before and after each edit; it runs model-written code')
  .option('--test-timeout <seconds>', 'the time limit of each test run (default: 300)', wholeNumber)
  .option('--trust-model', 'skip the model check')
  .option('--seed <n>', 'another seed gives another sample of the model', wholeNumber)
  .addOption(
    new Option('--format <format>', 'what to print')
      .choices(Object.keys(FORMATS) as (keyof typeof FORMATS)[])
      .default('text' as const),
  )
  .action(async (paths, { format, write, testCommand, testTimeout, ...options }) => {
    const input = await inputOf(paths)
    if (write && input.kind === 'paste') throw new CrosscheckError('usage', '--write needs files, not standard input.')
    const test =
      testCommand === undefined ? undefined : { command: testCommand, cwd: process.cwd(), seconds: testTimeout }
    const request = ReviewRequest.safeParse({ ...options, input, test })
    if (!request.success) throw new CrosscheckError('usage', describeIssues(request.error))

    const state = await withLibrary(options, (library, session) => reviewHere(request.data, library, session))
    const result = resultOf(state)
    if (!result) {
      if (state.ending?.kind !== 'failed') throw new CrosscheckError('model', 'Stopped before the review began.')
      throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
    }
    process.stdout.write(FORMATS[format](result, state))
    process.exitCode = VERDICT_STATUS[result.verdict]
    if (write) await writeEdits(state)
  })

/** After the result is printed, so that a file which has changed meanwhile costs nothing else. */
async function writeEdits({ plan, edits, ending }: ReviewState): Promise<void> {
  const changes = (plan?.files ?? []).flatMap((file) => {
    const text = revisedText(file, edits)
    return file.disk && text !== file.text ? { disk: file.disk, expected: file.text, text } : []
  })
  const isWhole = ending?.kind === 'done'
  if (isWhole) await writeBack(changes)
  process.stderr.write(
    isWhole ? `Wrote ${count(changes.length, 'file')}.\n` : 'Wrote nothing: the review did not finish.\n',
  )
}

async function inputOf(paths: readonly string[]): Promise<ReviewInput> {
  if (paths.length > 0 && !paths.includes('-')) return { kind: 'paths', paths: [...paths] }
  if (paths.length > 1) throw new CrosscheckError('usage', 'Give either files or -, not both.')
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new CrosscheckError('usage', 'Name a file to review, or pipe code in. See "crosscheck review --help".')
  }
  return { kind: 'paste', text: decodeText(await buffer(process.stdin), 'Standard input').text }
}

function reviewHere(request: ReviewRequest, library: ModelLibrary, { signal, status }: Session): Promise<ReviewState> {
  if (request.test) status.log('The test command will run code that the model has edited, with your permissions.')
  const service = new ReviewService(library)
  service.subscribe(reviewProgress(status))
  const { id, done } = service.start(request)
  signal.addEventListener('abort', () => service.stop(id))
  return done.finally(() => service.dispose())
}
