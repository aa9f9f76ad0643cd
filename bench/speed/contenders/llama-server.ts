import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { CONTEXT_SIZE, type OpenContender, SEQUENCES, TEMPERATURE } from './contender'

const PROGRAM = process.env.CROSSCHECK_LLAMA_SERVER ?? 'llama-server'

const Reply = z.object({
  timings: z.object({ cache_n: z.int(), prompt_n: z.int(), predicted_n: z.int(), predicted_ms: z.number() }),
})

export const hasLlamaServer = (): boolean => !spawnSync(PROGRAM, ['--version']).error

async function sparePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** llama.cpp's own server, with its prompt cache and otherwise its defaults. */
export const openLlamaServer: OpenContender = async ({ file, threads }) => {
  const port = await sparePort()
  const url = `http://127.0.0.1:${port}`
  const flags = { model: file.path, port, threads, parallel: SEQUENCES, 'ctx-size': SEQUENCES * CONTEXT_SIZE }
  const server = spawn(
    PROGRAM,
    Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]),
    { stdio: 'ignore' },
  )
  const exit = once(server, 'exit')
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server could not load ${file.path}.`)
    await sleep(200)
  }
  return {
    async ask({ system, shared, ask }, tokens) {
      const messages = [
        { role: 'system', content: system },
        { role: 'user', content: `${shared}\n\n${ask}` },
      ]
      const request = { messages, max_tokens: tokens, temperature: TEMPERATURE, ignore_eos: true, cache_prompt: true }
      const response = await fetch(`${url}/v1/chat/completions`, { method: 'POST', body: JSON.stringify(request) })
      const { timings } = Reply.parse(await response.json())
      return {
        promptTokens: timings.cache_n + timings.prompt_n,
        cachedTokens: timings.cache_n,
        outputTokens: timings.predicted_n,
        writingMs: timings.predicted_ms,
      }
    },
    async close() {
      server.kill()
      await exit
    },
  }
}
