import { mkdtemp, readdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { downloadModel } from '../../models/download/hub-model'
import { ensureStarter, removeStarter, starterPath } from '../../models/starter/starter'

const { signal } = new AbortController()

async function emptyHome() {
  const home = await mkdtemp(join(tmpdir(), 'crosscheck-test-'))
  vi.stubEnv('CROSSCHECK_HOME', home)
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    vi.restoreAllMocks()
    await rm(home, { recursive: true })
  })
  return home
}

test('the starter resumes from the real hub after an interruption', async () => {
  await emptyHome()
  const controller = new AbortController()
  const interrupted = ensureStarter({
    signal: controller.signal,
    onProgress: ({ fraction }) => (fraction ?? 0) > 0.02 && controller.abort('paused'),
  })
  await expect(interrupted).rejects.toBe('paused')
  const folder = dirname(starterPath())
  expect(await readdir(folder)).toEqual(['.starter-download'])

  const requests = vi.spyOn(globalThis, 'fetch')
  const { path } = await ensureStarter({ signal, onProgress: () => {} })
  expect(requests.mock.calls[0]).toMatchObject([
    expect.stringMatching(/model.safetensors$/),
    { headers: { range: expect.stringMatching(/^bytes=\d{7,}-$/) } },
  ])
  expect((await requests.mock.results[0]?.value)?.status).toBe(206)
  expect([path, await readdir(folder)]).toEqual([starterPath(), [basename(path)]])
  await removeStarter()
  expect(await readdir(folder)).toEqual([])
})

test("the real hub's listing is understood", async () => {
  await expect(
    downloadModel('hf:HuggingFaceTB/SmolLM2-135M-Instruct', await emptyHome(), { signal, onProgress: () => {} }),
  ).rejects.toThrow(/holds no GGUF model/)
})
