import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { openEndpoint } from '../../models/endpoint/endpoint-model'
import { ensureStarter, STARTER_SETTINGS } from '../../models/starter/starter'
import { call, code, opening, running, VOTE } from '../model/support'
import { loopbackEndpoint } from '../support/scripted-endpoint'
import { reviewWith } from '../support/scripted-model'

const PROGRAM = process.env.CROSSCHECK_LLAMA_SERVER ?? 'llama-server'
const KEY = 'made-up-for-this-test'
const half = {
  input: { kind: 'paste', name: 'half.py', text: 'def half(n):\n    return n / 3\n' },
  passes: 1,
  agents: ['correctness'],
}

describe.skipIf(!process.env.CROSSCHECK_LLAMA_SERVER && spawnSync(PROGRAM, ['--version']).error)('llama-server', () => {
  let server = null
  let url = ''
  const open = (settings = {}) =>
    openEndpoint({ url, key: KEY, ...settings }, { ...opening, profileFor: () => STARTER_SETTINGS.profile })

  beforeAll(async () => {
    const { path } = await ensureStarter(opening)
    const spare = await loopbackEndpoint(() => {})
    await spare.close()
    url = spare.url
    const flags = {
      model: path,
      alias: 'starter',
      host: '127.0.0.1',
      port: new URL(url).port,
      'ctx-size': '4096',
      parallel: '1',
      threads: process.env.CROSSCHECK_THREADS ?? '1',
      'api-key': KEY,
    }
    server = spawn(
      PROGRAM,
      Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
      { stdio: 'ignore' },
    )
    await once(server, 'spawn')
    const ready = () => {
      expect(server.exitCode).toBeNull()
      return fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      )
    }
    await vi.waitUntil(ready, { timeout: 120_000, interval: 200 })
  })
  afterAll(() => server?.kill('SIGKILL'))

  test('tells its model, keeps to a schema, and reuses the prompt', async () => {
    const model = await open()
    expect(model.info).toMatchObject({ name: 'starter', contextSize: 4096, parallel: 1 })
    const shared = readFileSync('examples/orders.py', 'utf8').slice(0, 800)
    const ask = () => model.generate(call({ shared }, { schema: VOTE, maxAnswerTokens: 64 }), running)
    const first = await ask()
    expect(Object.keys(JSON.parse(first.answer))).toEqual(VOTE.required)
    expect(model.countTokens(shared + JSON.stringify(VOTE))).toBeGreaterThan(first.usage.promptTokens - 64)
    expect((await ask()).usage.cachedTokens).toBeGreaterThan(first.usage.promptTokens / 2)
  })

  test('answers a whole review', async () => {
    const { result, events } = await reviewWith(await open(), { ...half, revise: false })
    // Whether so small a model ends its answers is luck, so this asks only that the server gave each one.
    const ended = events.filter(({ type }) => type === 'call-ended')
    expect(ended).not.toEqual([])
    expect(ended.filter(({ unanswered, usage }) => unanswered || usage.outputTokens === 0)).toEqual([])
    expect(result.incomplete.join()).not.toContain('The server at')
    expect(result.usage.output_tokens).toBeGreaterThan(0)
  })

  test('its refusals are understood', async () => {
    await expect((await open({ key: 'wrong' })).generate(call({}), running)).rejects.toThrow("Check the endpoint's key")
    const overrated = await open({ contextSize: 100_000 })
    await expect(overrated.generate(call({ shared: code('f', 500) }), running)).rejects.toMatchObject({
      code: 'too-long',
    })
  })

  test('killed in mid-answer, it leaves the review INCOMPLETE', async () => {
    const model = await open()
    const generate = (asked, { signal }) =>
      model.generate(asked, { signal, onProgress: ({ tokens }) => tokens && server.kill('SIGKILL') })
    const { result, events } = await reviewWith({ ...model, generate }, half)
    expect(events.find(({ type }) => type === 'call-ended').failure).toContain('broke off')
    expect(result.verdict).toBe('INCOMPLETE')
    expect(result.incomplete.join()).toContain('The server at')
  })
})
