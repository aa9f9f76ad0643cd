import { randomBytes } from 'node:crypto'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { startMockHub } from '../../support/mock-hub'

export const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) })
export const quietly = { signal: new AbortController().signal, onProgress: () => {} }
export const SHARDS = Object.fromEntries(
  [1, 2, 3].map((n) => [`Q4_K_M/m-Q4_K_M-0000${n}-of-00003.gguf`, randomBytes(1000)]),
)

/** A hub that holds `files` as o/m, and an empty folder. */
export async function setUp(files = SHARDS, options = {}) {
  const hub = await startMockHub({ 'o/m': files }, options)
  const folder = await mkdtemp(join(tmpdir(), 'crosscheck-test-'))
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`)
  vi.stubEnv('HF_TOKEN', '')
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    vi.restoreAllMocks()
    await hub.close()
    await rm(folder, { recursive: true })
  })
  const ranges = () => hub.requests.filter(({ to }) => to === 'storage').map(({ range }) => range)
  return { hub, folder, ranges }
}
