import pLimit from 'p-limit'
import { ChatFormat } from '../../../models/llama/chat-format'
import { CONTEXT_SIZE, type OpenContender, TEMPERATURE } from './contender'

/** node-llama-cpp alone: one call after another on one sequence, each from an empty state. */
export const openBareLoop: OpenContender = async ({ file, threads }) => {
  const { getLlama, LlamaLogLevel, resolveChatWrapper } = await import('node-llama-cpp')
  const llama = await getLlama({ build: 'never', maxThreads: threads, logLevel: LlamaLogLevel.error })
  const model = await llama.loadModel({ modelPath: file.path })
  const sequence = (await model.createContext({ contextSize: CONTEXT_SIZE })).getSequence()
  const format = new ChatFormat(model, resolveChatWrapper(model, { warningLogs: false }))
  const inTurn = pLimit(1)
  return {
    ask: (prompt, tokens) =>
      inTurn(async () => {
        const { prefix, rest } = format.encode({ prompt, thoughtBudget: 0 })
        await sequence.clearHistory()
        const times: number[] = []
        for await (const _ of sequence.evaluate([...prefix, ...rest], {
          temperature: TEMPERATURE,
          yieldEogToken: true,
        })) {
          if (times.push(performance.now()) === tokens) break
        }
        const writingMs = (times.at(-1) ?? 0) - (times[0] ?? 0)
        return { promptTokens: prefix.length + rest.length, cachedTokens: 0, outputTokens: times.length, writingMs }
      }),
    close: () => llama.dispose(),
  }
}
