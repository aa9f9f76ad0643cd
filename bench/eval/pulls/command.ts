import { Option } from '@commander-js/extra-typings'
import { mapValues } from 'es-toolkit'
import { modelCommand } from '../../../cli/model-options'
import { wholeNumber } from '../../../cli/numbers'
import { CrosscheckError } from '../../../shared/errors'
import { Effort, type ReviewInput } from '../../../shared/request'
import { withModel } from '../bench'
import { readSaved } from '../data'
import { digestOf } from '../programs'
import { withCheckout } from './checkout'
import { type Pull, readPulls } from './data'
import { MeasurementFolder, savedOr } from './folder'
import { judgePull, Rulings } from './judge'
import { reviewByOneAgent } from './one-agent'
import { Outcome, reviewByCrosscheck } from './outcome'
import { type Measured, scorePulls } from './score'

const SIDES = ['crosscheck', 'one-agent'] as const
/** The judge reads a whole change with all of its rules. */
const JUDGE_CONTEXT = 131_072

/**
 * In docs/quality.md, the ten pull requests used in tuning are cline 1808, 5524 and 5955, gemini-cli 5793 and 8797,
 * gofr 1617 and 1696, browser-use 857, ollama 8938 and ragflow 6691. The six others are gemini-cli 4163, 4828 and 8154,
 * browser-use 3172, gofr 1395 and svelte 16232. Crosscheck ran at `standard` effort with a context of 32,768 tokens, and
 * the one agent with 131,072. Its count of conversations leaves out judging and rating.
 */
export const pullsCommand = modelCommand('pulls')
  .description("real pull requests, reviewed by Crosscheck and by one agent, against the benchmark's comments")
  .argument('<folder>', "in AACR-Bench's format")
  .requiredOption('--out <folder>', 'where each review is saved; every side that is found there is scored')
  .requiredOption('--repositories <folder>', 'holds OWNER/NAME clones; one that is missing is cloned from GitHub')
  .option('--only <ids>', 'such as gofr-1617,cline-1808 (default: all)', (ids) => ids.split(','))
  .addOption(
    new Option('--side <side>', 'review by only one, or by none (default: both)').choices([...SIDES, 'none'] as const),
  )
  .option('--passes <n>', "Crosscheck's most passes (default: 2)", wholeNumber)
  .addOption(new Option('--effort <effort>', "Crosscheck's effort").choices(Effort.options))
  .option('--trust-model', 'skip the model check')
  .option('--judge <url>', 'an OpenAI-compatible server that judges the findings (default: only costs are reported)')
  .option('--judge-model <name>', 'the model to ask it for')
  .option('--json', 'print JSON')

type Flags = ReturnType<typeof pullsCommand.opts>

async function review(pulls: readonly Pull[], folder: MeasurementFolder, flags: Flags): Promise<void> {
  const { passes, effort, trustModel } = flags
  await withModel(flags, async (model, { signal, status }) => {
    for (const pull of pulls) {
      for (const side of SIDES.filter((side) => side === (flags.side ?? side))) {
        const request = side === 'crosscheck' ? { passes, effort, trustModel } : null
        const settings = digestOf([model.info.name, model.info.contextSize, request])
        const work = (input: ReviewInput) =>
          request ? reviewByCrosscheck(model, signal, { input, ...request }) : reviewByOneAgent(model, signal, input)
        status.log(`${pull.id}: ${side}`)
        const path = folder.reviewOf(side, pull)
        const saved = await savedOr(path, Outcome, async () => ({
          settings,
          ...(await withCheckout(pull, flags.repositories, work)),
        }))
        if (saved.settings !== settings) {
          throw new CrosscheckError('usage', `${path} is from another model or other settings. Name another --out.`)
        }
      }
    }
  })
}

export async function measurePulls(data: string, flags: Flags) {
  const [pulls, folder] = [await readPulls(data, flags.only), new MeasurementFolder(flags.out)]
  if (flags.side !== 'none') await review(pulls, folder, flags)
  const sides = await folder.sides(pulls)
  if (sides.length === 0)
    throw new CrosscheckError('usage', `No side in ${flags.out} has reviewed all of these pull requests.`)

  const measured = await Promise.all(
    pulls.map(async (pull) => {
      const entries = sides.map(async (side) => [side, await readSaved(folder.reviewOf(side, pull), Outcome)] as const)
      return { pull, comments: pull.comments.length, outcomes: Object.fromEntries(await Promise.all(entries)) }
    }),
  )
  if (!flags.judge) return scorePulls(measured, sides)

  const { judge: endpoint, judgeModel: endpointModel, endpointTimeout } = flags
  return withModel(
    { endpoint, endpointModel, endpointTimeout, endpointContext: JUDGE_CONTEXT },
    async (judge, { signal }) => {
      const judged: Measured[] = []
      for (const entry of measured) {
        const { pull, outcomes } = entry
        const findings = mapValues(outcomes, ({ findings }) => findings)
        const path = folder.rulingsOn(pull, digestOf([judge.info.name, pull.comments, findings]))
        const ask = () =>
          withCheckout(pull, flags.repositories, (input) => judgePull(judge, signal, input, pull, findings))
        judged.push({ ...entry, rulings: await savedOr(path, Rulings, ask) })
      }
      return scorePulls(judged, sides)
    },
  )
}
