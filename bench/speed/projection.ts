import { chunk, groupBy, sumBy, uniq } from 'es-toolkit'
import type { Bench, Figure } from './bench'
import { setUpModel } from './model-setup'
import { shopModule } from './samples'
import { OUTPUT_TOKENS, type RecordedCall, recordWorkload } from './workload'

/** Tokens a second. Writing is as published for M2.5 on an M4 Max; no such figure exists for reading, so it is a guess. */
const RATES = { writing: 40, reading: 300 }
/** The total speed of one to four sequences against one: gpt-oss-120b on Metal, with three interpolated. */
const BATCH_GAINS = [1, 1.33, 1.5, 1.68]
const THOUGHTS = [0, 500, 1500]
const PASSES = 2
/** As much as the four reviewers write between them. */
const CRITIQUE_TOKENS = 4 * OUTPUT_TOKENS

type CountTokens = (text: string) => number

/** Each pass's code is read once and each question in full. No stage overlaps the next, which errs on the slow side. */
export function projectReview(calls: readonly RecordedCall[], thought: number, countTokens: CountTokens): number {
  const prefixes = uniq(calls.map(({ prompt }) => prompt.system + prompt.shared))
  const read = sumBy([...prefixes, ...calls.map(({ prompt }) => prompt.ask)], countTokens)
  const batches = Object.values(groupBy(calls, ({ pass, purpose }) => `${pass} ${purpose}`)).flatMap((stage) => {
    // An edit's second judge waits for its first.
    const width = stage[0]?.purpose === 'judge' ? uniq(stage.map(({ about }) => about)).length : stage.length
    return chunk(stage, Math.min(width, BATCH_GAINS.length))
  })
  const written = sumBy(batches, ({ length }) => (length * (thought + OUTPUT_TOKENS)) / (BATCH_GAINS[length - 1] ?? 1))
  return read / RATES.reading + written / RATES.writing
}

/** A critique, then the whole file again, in each pass. It too reads the code only once a pass. */
function projectPlainLoop(fileTokens: number, thought: number): number {
  return PASSES * (fileTokens / RATES.reading + (2 * thought + CRITIQUE_TOKENS + fileTokens) / RATES.writing)
}

/** Arithmetic, not measurement. The model gives only its tokenizer. */
export const projection: Bench = async (_folder, { model }) => {
  const { getLlama, LlamaLogLevel } = await import('node-llama-cpp')
  const { file } = await setUpModel(model)
  const llama = await getLlama({ build: 'never', logLevel: LlamaLogLevel.error })
  const vocabulary = await llama.loadModel({ modelPath: file.path, vocabOnly: true })
  const countTokens = (text: string) => vocabulary.tokenize(text).length
  const workloads = { quick: await recordWorkload('quick', PASSES), standard: await recordWorkload('standard', PASSES) }
  const figures = THOUGHTS.flatMap((thought): Figure[] => {
    const row = (name: string, seconds: number): Figure => ({
      name: `Projected for M2.7 on an M4 Max, ${thought} thought tokens: ${name}`,
      value: seconds / 60,
      unit: 'min',
    })
    return [
      ...Object.entries(workloads).map(([effort, calls]) =>
        row(`${effort}, ${calls.length} calls`, projectReview(calls, thought, countTokens)),
      ),
      row('plain loop', projectPlainLoop(countTokens(shopModule()), thought)),
    ]
  })
  await llama.dispose()
  return [
    { name: 'Assumed: writing, one sequence', value: RATES.writing, unit: 'tok/s' },
    { name: 'Assumed: gain from four sequences', value: BATCH_GAINS.at(-1) ?? 1, unit: '×' },
    { name: 'Assumed: reading', value: RATES.reading, unit: 'tok/s' },
    ...figures,
  ]
}
