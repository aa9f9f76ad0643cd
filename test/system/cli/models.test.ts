import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { downloadModel } from '../../../models/download/hub-model'
import { ModelLibrary } from '../../../models/library/library'
import { crosscheck, scratchFolder } from '../../support/command'
import { startMockHub } from '../../support/mock-hub'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { quietly } from '../../unit/models/download-support'

/** A GGUF header with no metadata and no tensors. */
const GGUF = Buffer.concat([Buffer.from('GGUF'), Buffer.from([3, 0, 0, 0]), Buffer.alloc(56)])

/** A user with a home folder that holds these files. */
function user(files = {}, env = {}) {
  const home = scratchFolder(files)
  const data = join(home, 'data')
  const run = (args, more = {}) =>
    crosscheck(args, {
      cwd: home,
      env: { HOME: home, CROSSCHECK_HOME: data, HF_HOME: join(home, 'hf'), ...env, ...more },
    })
  const list = async () => JSON.parse((await run(['models', 'list', '--format', 'json'])).stdout)
  return { home, data, run, list }
}

test("M2.7's licence is shown, and the model is downloaded to the chosen folder, used and deleted", async () => {
  const shard = (number) => `UD-IQ3_S/MiniMax-M2.7-UD-IQ3_S-0000${number}-of-00002.gguf`
  const hub = await startMockHub({ 'unsloth/MiniMax-M2.7-GGUF': { [shard(1)]: GGUF, [shard(2)]: GGUF } })
  onTestFinished(hub.close)
  const { home, run, list } = user({}, { HF_ENDPOINT: hub.url })
  await run(['models', 'folder', 'disk'])

  const { stderr, stdout } = await run(['models', 'pull', 'hf:unsloth/MiniMax-M2.7-GGUF:UD-IQ3_S'])
  expect(stderr).toContain("Commercial use needs MiniMax's written permission")
  expect(stdout).toMatch(/^m2.7 is (ready|downloaded, but it is too large)/)
  await run(['models', 'use', 'hf:unsloth/MiniMax-M2.7-GGUF:ud-iq3_s'])
  const { models, inUse } = await list()
  const ready = models.filter(({ presence }) => presence.kind === 'ready')
  expect(inUse).toBe('m2.7')
  expect(ready).toMatchObject([{ id: 'm2.7', presence: { path: expect.stringContaining(join(home, 'disk')) } }])

  expect((await run(['models', 'remove', 'm2.7'])).stdout).toContain('Deleted')
  expect(existsSync(ready[0].presence.path)).toBe(false)
  expect((await list()).inUse).toBeNull()
})

test("other apps' models are found, and removing one only forgets it", async () => {
  const studio = '.lmstudio/models/a/b/one.gguf'
  const { home, run, list } = user({
    [studio]: GGUF,
    '.lmstudio/models/a/b/mmproj-F16.gguf': GGUF,
    '.lmstudio/models/a/b/half-00001-of-00002.gguf': GGUF,
    'hf/hub/models--a--b/snapshots/123/two.gguf': GGUF,
  })
  const found = async () =>
    (await list()).models
      .filter(({ presence }) => presence.kind === 'ready')
      .map(({ name, origin }) => `${name} ${origin}`)
  expect(await found()).toEqual(['one lm-studio', 'two hugging-face-cache'])

  expect((await run(['models', 'remove', studio])).stdout).toContain('Forgot')
  expect(await found()).toEqual(['two hugging-face-cache'])
  expect(existsSync(join(home, studio))).toBe(true)
})

test.each([
  [['models', 'use', 'JANGTQ'], /MLX.*endpoint/],
  [['models', 'folder', 'a.py'], /is a file, not a folder/],
  [['models', 'pull', 'nonsense'], /no model "nonsense"/],
  [['review', 'a.py', '--model', 'm2.7'], /not downloaded.*models pull m2.7/],
])('%j is explained', async (args, explanation) => {
  const { run } = user({ 'JANGTQ/config.json': '{}', 'JANGTQ/model.safetensors': '', 'a.py': 'x = 1\n' })
  const { status, stderr } = await run(args)
  expect(status).toBeGreaterThan(1)
  expect(stderr).toMatch(explanation)
})

test('the list gives each catalogue model a time, and calls it a projection', async () => {
  expect((await user().run(['models', 'list'])).stdout).toMatch(/m2\.7 +84 GB +~[\d.]+ min.*Times are projected/s)
})

test('a download recorded under two spellings is one model, which loads anyway when asked and is deleted whole', async () => {
  const hub = await startMockHub({ 'o/m': { 'm-Q4_K_M.gguf': GGUF } })
  onTestFinished(hub.close)
  const { data } = user({ 'data/settings.json': '{"version": 1, "model": "hf:o/m:q4_k_m"}' })
  vi.stubEnv('CROSSCHECK_HOME', data)
  vi.stubEnv('HF_ENDPOINT', hub.url)
  onTestFinished(() => vi.unstubAllEnvs())
  for (const quant of ['q4_k_m', 'Q4_K_M']) await downloadModel(`hf:o/m:${quant}`, join(data, 'models'), quietly)
  const library = new ModelLibrary('a test')
  const { models, inUse, readyOffline } = await library.state()
  expect(models.filter(({ origin }) => origin === 'hub')).toMatchObject([{ id: inUse }])
  expect(readyOffline).toBe(true)

  expect((await library.locate(inUse, quietly)).settings).toEqual({})
  library.allowFullContext()
  expect((await library.locate(inUse, quietly)).settings).toEqual({ anyway: true })

  await library.remove('hf:o/m:q4_k_m')
  expect([library.inUse, readdirSync(join(data, 'models'))]).toEqual([null, []])
})

test('damaged settings are set aside, and newer ones are refused untouched', async () => {
  const { data, run } = user({ 'data/settings.json': '{"version": 1, "mod' })
  expect((await run(['models', 'list'])).stderr).toContain('was damaged')
  expect(readdirSync(data).filter((name) => name.startsWith('settings.json.damaged'))).toHaveLength(1)

  const settings = join(data, 'settings.json')
  writeFileSync(settings, '{"version": 99}')
  expect((await run(['models', 'folder', 'x'])).stderr).toContain('newer Crosscheck')
  expect(readFileSync(settings, 'utf8')).toBe('{"version": 99}')
})

test('a saved key goes only to its own server, and into no output', async ({ onTestFinished }) => {
  const [own, other] = [await scriptedEndpoint(), await scriptedEndpoint()]
  onTestFinished(() => Promise.all([own.close(), other.close()]))
  const { data, run } = user({ 'a.py': 'x = 1\n' })
  vi.stubEnv('CROSSCHECK_HOME', data)
  onTestFinished(() => vi.unstubAllEnvs())
  const library = new ModelLibrary('a test')
  library.setEndpoint({ url: own.url }, 's3cret')
  await library.use('endpoint')
  expect(statSync(join(data, 'endpoint-key.json')).mode & 0o777).toBe(0o600)

  const outputs = [
    await library.state(),
    await run(['review', 'a.py', '--format', 'json']),
    await run(['review', 'a.py'], { OPENCLAW_LLM_ENDPOINT: `${other.url}/v1` }),
    await run(['review', 'a.py', '--endpoint', other.url]),
  ]
  const keys = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))]
  expect([keys(own), keys(other)]).toEqual([['Bearer s3cret'], [undefined]])
  expect(JSON.stringify(outputs) + readFileSync(join(data, 'settings.json'))).not.toContain('s3cret')
})
