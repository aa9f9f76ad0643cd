import { Command, Option } from '@commander-js/extra-typings'
import { failureStatus, WRONG_USE } from '../../cli/exit-status'
import { modelCommand } from '../../cli/model-options'
import { numberFrom } from '../../cli/numbers'
import { printable, printableJson } from '../../cli/terminal'
import { toFailure } from '../../shared/errors'
import { count } from '../../shared/words'
import { analysersText, scoreAnalysers } from './analysers'
import { type Settings, withModel } from './bench'
import { duplicatesText, groupingBy, readCases, scoreDuplicates } from './duplicates'
import { harmSummary, harmText, harmTrial } from './harm'
import { languagesText, scoreLanguages } from './languages'
import { noiseText, scoreNoise } from './noise'
import { proveSummary, proveText, proveTrial, SIDES } from './prove'
import { measurePulls, pullsCommand } from './pulls/command'
import { pullsText } from './pulls/score'
import { recordingOf } from './record'
import { serveRelay } from './relay'
import { reviewSummary, reviewText, reviewTrial } from './review'
import { sampleCommand, trySample } from './sample'

function print<Score extends object>(score: Score, textOf: (score: Score) => string, json: boolean | undefined): void {
  process.stdout.write(json ? printableJson(score) : printable(textOf(score)))
}

const heading = ({ model, effort, passes, seed }: Settings & { model: string }) =>
  `Model: ${model}; effort ${effort}, ${count(passes, 'pass', 'passes')}, seed ${seed}\n`

const commands = [
  sampleCommand('review')
    .description('bugs found, alarms, programs fixed and broken, beside a plain critique-and-rewrite loop')
    .action(async (files, flags) => {
      const { run, outcomes } = await trySample(files, flags, reviewTrial)
      print({ ...run, ...reviewSummary(outcomes) }, (score) => heading(score) + reviewText(score), flags.json)
    }),
  sampleCommand('harm')
    .description('correct programs broken when a false finding is planted in each, with the model trusted')
    .action(async (files, flags) => {
      const { run, outcomes } = await trySample(files, { ...flags, trustModel: true }, harmTrial)
      print({ ...run, ...harmSummary(outcomes) }, (score) => heading(score) + harmText(score), flags.json)
    }),
  sampleCommand('prove')
    .description('bugs reproduced and fixed; or false findings reproduced, with one planted in each correct program')
    .addOption(new Option('--side <side>', 'which programs').choices(SIDES).default('buggy' as const))
    .action(async (files, flags) => {
      const { run, outcomes } = await trySample(files, { ...flags, trustModel: true }, proveTrial(flags.side))
      print({ ...run, ...proveSummary(outcomes) }, (score) => heading(score) + proveText(score), flags.json)
    }),
  pullsCommand.action(async (folder, flags) => print(await measurePulls(folder, flags), pullsText, flags.json)),
  new Command('relay')
    .description('an endpoint that queues each request as a file, and waits for a file with its answer')
    .argument('<folder>', 'an empty folder, for NAME.request.txt and NAME.answer.txt')
    .option('--port <n>', 'on loopback (default: any that is free)', numberFrom(1, 65_535))
    .action(async (folder, { port }) => void process.stdout.write(`${(await serveRelay(folder, port)).url}\n`)),
  new Command('record')
    .description("print a review as the app's sample, engine/service/sample/recording.json")
    .argument('<id>', 'a review, or "last"')
    .argument('<model>', 'what answered it, in words')
    .action(async (id, model) => void process.stdout.write(`${JSON.stringify(await recordingOf(id, model))}\n`)),
  modelCommand('duplicates')
    .description('pairwise precision and recall of merging: by words alone, or with the model that is named')
    .argument('<file>', 'findings labelled with their groups, in JSON Lines')
    .option('--json', 'print JSON, with the groups of every case')
    .action(async (file, flags) => {
      const cases = await readCases(file)
      const score =
        flags.model || flags.endpoint
          ? withModel(flags, (model, { signal }) => scoreDuplicates(cases, groupingBy(model, signal)))
          : scoreDuplicates(cases)
      print(await score, duplicatesText, flags.json)
    }),
  new Command('languages')
    .description('excerpts of real projects whose language is found when they are pasted')
    .argument('<repositories...>', 'git repositories, of which HEAD is read')
    .option('--lines <n>', 'the length of an excerpt', numberFrom(1), 40)
    .option('--each <n>', 'the most excerpts of one language', numberFrom(1), 40)
    .option('--json', 'print JSON, with the text of every miss')
    .action(async (repositories, flags) => print(await scoreLanguages(repositories, flags), languagesText, flags.json)),
  new Command('analysers')
    .description('planted problems that the analysers find, and their findings on clean twins')
    .argument('<labels>', 'a JSON file that lists the samples and their problems')
    .option('--json', 'print JSON, with every problem')
    .action(async (labels, { json }) =>
      print(await scoreAnalysers(labels, new AbortController().signal), analysersText, json),
    ),
  new Command('noise')
    .description('how much the analysers raise on shipped projects, and how much of it is worth raising')
    .argument('<folders...>', 'one for each project')
    .option('--list [n]', 'list the findings, or a random sample of n', numberFrom(1, 100_000))
    .option('--staged', 'review the files as a change that adds them: run git init and git add in each folder first')
    .option('--labels <file>', 'findings labelled as worth raising or not, in JSON Lines')
    .option('--json', 'print JSON')
    .action(async (folders, flags) =>
      print(await scoreNoise(folders, flags, new AbortController().signal), noiseText, flags.json),
    ),
]

const program = new Command('npm run eval --').description('Measure the quality of reviews. See docs/quality.md.')
for (const command of commands) program.addCommand(command)
for (const command of [program, ...commands]) {
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USE))
}

try {
  // npm runs a script in the package's folder, and the user's paths are relative to their own.
  process.chdir(process.env.INIT_CWD ?? '.')
  await program.parseAsync()
} catch (error) {
  const failure = toFailure(error)
  process.stderr.write(`eval: ${printable(failure.message)}\n`)
  process.exitCode = failureStatus(failure)
}
