import { join } from 'node:path'
import { Option } from '@commander-js/extra-typings'
import pLimit from 'p-limit'
import { modelCommand } from '../../cli/model-options'
import { numberFrom, wholeNumber } from '../../cli/numbers'
import { withLibrary } from '../../cli/session'
import { CHILDREN } from '../../scripts/children.js'
import { CrosscheckError, describeIssues } from '../../shared/errors'
import { Effort, ReviewRequest } from '../../shared/request'
import { NO_MODEL } from '../../shared/settings'
import { count } from '../../shared/words'
import type { Bench } from './bench'
import { readText } from './data'
import { digestOf, type Program, readPrograms, shuffled } from './programs'
import { Results } from './results'
import { passesTests, RUNS_CODE_NOTICE } from './run-tests'

/** A command that tries a model on a sample of programs. */
export const sampleCommand = (name: string) =>
  modelCommand(name)
    .argument('<files...>', "programs with and without a bug, in JSON Lines; HumanEvalPack's own files will do")
    .option('--sample <n>', 'how many programs (default: all)', wholeNumber)
    .option('--seed <n>', 'chooses the sample, and seeds the model (default: 0)', wholeNumber)
    .option('--passes <n>', 'the most passes to make (default: 2)', wholeNumber)
    .addOption(new Option('--effort <effort>', 'how many reviewers, and how long they think').choices(Effort.options))
    .option('--at-once <n>', 'programs to try at the same time, for a server (default: 1)', numberFrom(1, 64))
    .option('--trust-model', 'skip the model check')
    .option('--results <file>', 'where finished trials are kept, to resume from (default: out/eval-results.json)')
    .option('--json', 'print JSON, with every case')
    .addHelpText('after', `\n${RUNS_CODE_NOTICE}`)

type Flags = ReturnType<ReturnType<typeof sampleCommand>['opts']>

const Settings = ReviewRequest.pick({ passes: true, seed: true, trustModel: true }).extend({
  effort: Effort.default('standard'),
})

/** Tests that cannot tell the two versions apart on this machine, say for want of a package, measure nothing. */
const isSound = async (program: Program) =>
  (await passesTests(program, program.fixed)) && !(await passesTests(program, program.buggy))

/** The bundle's entry files name all the others by their hashes. */
const buildDigest = async () =>
  digestOf(
    await Promise.all(
      ['eval', ...Object.keys(CHILDREN)].map((name) => readText(join(import.meta.dirname, `${name}.js`))),
    ),
  )

export async function trySample<Outcome>(
  files: readonly string[],
  flags: Flags,
  trial: (bench: Bench, program: Program) => Promise<Outcome>,
) {
  const { data: settings, error } = Settings.safeParse(flags)
  if (error) throw new CrosscheckError('usage', describeIssues(error))
  const programs = shuffled(await readPrograms(files), settings.seed)
  const size = Math.min(flags.sample ?? programs.length, programs.length)
  if (size < 1) throw new CrosscheckError('usage', 'Give --sample a number of 1 or more.')
  const resultsPath = flags.results ?? join(import.meta.dirname, '../eval-results.json')
  const results = await Results.open(resultsPath, await buildDigest())

  return withLibrary(flags, async (library, session) => {
    const { signal, status } = session
    status.log(RUNS_CODE_NOTICE)
    status.log(`Finished trials are kept in ${resultsPath}. If this stops, the same command carries on.`)
    const lease = flags.model === NO_MODEL ? null : await library.acquire(flags.model, session)
    const bench = { model: lease?.model ?? null, settings, results, signal }
    const chosen: Program[] = []
    let outcomes: Outcome[]
    const skipped: string[] = []
    try {
      for (const program of programs) {
        if (chosen.length === size) break
        const sound = await isSound(program)
        signal.throwIfAborted()
        if (sound) chosen.push(program)
        else {
          status.log(`Skipped ${program.id}: here, its tests do not pass the correct program and fail the buggy one.`)
          skipped.push(program.id)
        }
      }
      outcomes = await pLimit(flags.atOnce ?? 1).map(chosen, (program, index) => {
        status.log(`${index + 1}/${size} ${program.id}`)
        return trial(bench, program)
      })
    } finally {
      lease?.release()
    }
    if (outcomes.length === 0) throw new CrosscheckError('input', 'Every program was skipped. Check their tests.')
    if (results.resumed > 0) status.log(`${count(results.resumed, 'trial')} came from an earlier run.`)
    return { run: { model: bench.model?.info.name ?? 'none', ...settings, skipped }, outcomes }
  })
}
