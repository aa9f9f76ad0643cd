import { buffer } from 'node:stream/consumers'
import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { handoff } from '../engine/export/handoff'
import { resultOf } from '../engine/export/result'
import { decodeText } from '../engine/intake/decode'
import { ReviewService } from '../engine/service'
import { ModelHost } from '../models/host'
import { CrosscheckError, describeIssues } from '../shared/errors'
import { Domain, Effort, MAX_PASSES, type ReviewInput, ReviewRequest } from '../shared/request'
import type { ReviewResult } from '../shared/result'
import type { ReviewState } from '../shared/state'
import { VERDICT_STATUS } from './exit-status'
import { reviewProgress, StatusLine } from './progress'
import { paintFor, printable, printableJson } from './terminal'
import { textReport } from './text-report'

const FORMATS = {
  text: (result) => textReport(result, paintFor(process.stdout)),
  json: (result) => printableJson(result),
  handoff: (_, state) => printable(handoff(state)),
} satisfies Record<string, (result: ReviewResult, state: ReviewState) => string>

function wholeNumber(value: string): number {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}

const commaList = (value: string) => value.split(',').map((item) => item.trim())

export const reviewCommand = new Command('review')
  .description('review files, or code from standard input')
  .argument('[paths...]', 'files to review, or - for standard input')
  .option('--task <text>', 'what the code is meant to do')
  .addOption(new Option('--domain <domain>', 'the checklist to use; found if not given').choices(Domain.options))
  .option('--passes <n>', `the most passes to make, from 1 to ${MAX_PASSES} (default: 2)`, wholeNumber)
  .addOption(new Option('--effort <effort>', 'how many reviewers, and how long they think').choices(Effort.options))
  .option('--agents <names>', 'reviewers by name, with commas between', commaList)
  .option('--no-revise', 'report findings, and propose no edits')
  .option('--model <model>', 'a GGUF file, or "starter"')
  .option('--seed <n>', 'another seed gives another sample of the model', wholeNumber)
  .addOption(
    new Option('--format <format>', 'what to print')
      .choices(Object.keys(FORMATS) as (keyof typeof FORMATS)[])
      .default('text' as const),
  )
  .action(async (paths, { format, ...options }) => {
    const request = ReviewRequest.safeParse({ ...options, input: await inputOf(paths) })
    if (!request.success) throw new CrosscheckError('usage', describeIssues(request.error))

    const state = await reviewHere(request.data)
    const result = resultOf(state)
    if (!result) {
      if (state.ending?.kind !== 'failed') throw new CrosscheckError('model', 'Stopped before the review began.')
      throw new CrosscheckError(state.ending.failure.code, state.ending.failure.message)
    }
    process.stdout.write(FORMATS[format](result, state))
    process.exitCode = VERDICT_STATUS[result.verdict]
  })

async function inputOf(paths: readonly string[]): Promise<ReviewInput> {
  if (paths.length > 0 && !paths.includes('-')) return { kind: 'paths', paths: [...paths] }
  if (paths.length > 1) throw new CrosscheckError('usage', 'Give either files or -, not both.')
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new CrosscheckError('usage', 'Name a file to review, or pipe code in. See "crosscheck review --help".')
  }
  return { kind: 'paste', text: decodeText(await buffer(process.stdin), 'Standard input').text }
}

/** The first Ctrl-C stops the review and keeps what was found; a second ends the process. */
async function reviewHere(request: ReviewRequest): Promise<ReviewState> {
  const service = new ReviewService(new ModelHost())
  service.subscribe(reviewProgress(new StatusLine(process.stderr)))
  const { id, done } = service.start(request)
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => service.stop(id))
  try {
    return await done
  } finally {
    await service.dispose()
  }
}
