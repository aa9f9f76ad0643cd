import pLimit from 'p-limit'
import { ChatFormat } from '../../../models/llama/chat-format'
import { toGrammarSchema } from '../../../models/llama/grammar'
import type { AnswerSchema, Prompt } from '../../../models/model'
import { type Answered, CONTEXT_SIZE, type Setup, TEMPERATURE } from './contender'

/** What makes the loop write the tokens that a review's call wrote. */
export interface Constraint {
  readonly schema: AnswerSchema
  readonly seed: number
}

/** node-llama-cpp alone: one call after another on one sequence, each from an empty state. */
export async function openBareLoop({ file, threads }: Setup) {
  const { getLlama, LlamaGrammarEvaluationState, LlamaLogLevel, resolveChatWrapper } = await import('node-llama-cpp')
  const llama = await getLlama({ build: 'never', maxThreads: threads, logLevel: LlamaLogLevel.error })
  const model = await llama.loadModel({ modelPath: file.path })
  const sequence = (await model.createContext({ contextSize: CONTEXT_SIZE })).getSequence()
  const format = new ChatFormat(model, resolveChatWrapper(model, { warningLogs: false }))
  const inTurn = pLimit(1)

  async function optionsFor({ schema, seed }: Constraint) {
    const grammar = await llama.createGrammarForJsonSchema(toGrammarSchema(schema) as never)
    return { seed, grammarEvaluationState: new LlamaGrammarEvaluationState({ model, grammar }) }
  }

  async function write(prompt: Prompt, tokens: number, constraint?: Constraint): Promise<Answered> {
    const { prefix, rest } = format.encode({ prompt, thoughtBudget: 0 })
    const options = { temperature: TEMPERATURE, yieldEogToken: true, ...(constraint && (await optionsFor(constraint))) }
    await sequence.clearHistory()
    const times: number[] = []
    for await (const token of sequence.evaluate([...prefix, ...rest], options)) {
      if (times.push(performance.now()) === tokens || (constraint && model.isEogToken(token))) break
    }
    const writingMs = (times.at(-1) ?? 0) - (times[0] ?? 0)
    return { promptTokens: prefix.length + rest.length, cachedTokens: 0, outputTokens: times.length, writingMs }
  }

  return { ask: (...call: Parameters<typeof write>) => inTurn(write, ...call), close: () => llama.dispose() }
}
