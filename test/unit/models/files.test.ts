import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { downloadFile } from '../../../models/download/download-file'
import { inspectGguf } from '../../../models/gguf-file'
import { requestedThreads } from '../../../models/llama/threads'
import { quantizeQ8 } from '../../../models/starter/quantize'
import { ensureStarter } from '../../../models/starter/starter'

let folder: string
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'crosscheck-test-'))
})
afterEach(async () => {
  vi.unstubAllEnvs()
  await rm(folder, { recursive: true })
})

const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) })

describe('a model file', () => {
  const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
  const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
  /** Two F32 tensors of 256 weights. */
  function model(fill = 1) {
    const tensor = (name: string, offset: number) => [u64(1), Buffer.from(name), u32(1), u64(256), u32(0), u64(offset)]
    const header = [Buffer.from('GGUF'), u32(3), u64(2), u64(0), ...tensor('a', 0), ...tensor('b', 1024)]
    return Buffer.concat([Buffer.concat(header, 96), Buffer.alloc(2048, fill)])
  }
  async function write(name: string, bytes: Buffer) {
    await writeFile(join(folder, name), bytes)
    return join(folder, name)
  }

  test.each([
    ['empty', Buffer.alloc(0), /is empty. Download/],
    ['not GGUF', Buffer.from('<html>Not found</html>'), /not a GGUF file. Choose/],
    ['cut in its header', model().subarray(0, 40), /truncated.*Download/],
    ['cut in its first tensor', model().subarray(0, 500), /truncated.*Download/],
    ['cut in its last tensor', model().subarray(0, -100), /truncated.*Download/],
  ])('that is %s is refused', async (_, bytes, message) => {
    await expect(inspectGguf(await write('m.gguf', bytes))).rejects.toMatchObject(failure('model', message))
  })

  test('that is missing, or a folder, is refused', async () => {
    await expect(inspectGguf(join(folder, 'no.gguf'))).rejects.toMatchObject(failure('model', /does not exist. Check/))
    await expect(inspectGguf(folder)).rejects.toMatchObject(failure('model', /is a folder/))
  })

  test('opens from any shard, once all are there', async () => {
    const second = await write('m-00002-of-00002.gguf', model())
    await expect(inspectGguf(second)).rejects.toMatchObject(
      failure('model', /m-00001-of-00002.gguf does not exist.*2 shards/),
    )
    const first = await write('m-00001-of-00002.gguf', model())
    expect(await inspectGguf(second)).toMatchObject({ path: first, name: 'm' })
  })

  test('has a fingerprint that follows its weights, not its name', async () => {
    const fingerprint = async (name: string, fill: number) =>
      (await inspectGguf(await write(name, model(fill)))).fingerprint
    expect(await fingerprint('a.gguf', 1)).toBe(await fingerprint('b.gguf', 1))
    expect(await fingerprint('a.gguf', 1)).not.toBe(await fingerprint('a.gguf', 2))
  })
})

describe('a download', () => {
  const body = Buffer.alloc(1000, 'weights')
  const sha256 = createHash('sha256').update(body).digest('hex')
  const { signal } = new AbortController()
  async function serve(listener: RequestListener) {
    const server = createServer(listener).listen(0, '127.0.0.1')
    await once(server, 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  }
  const download = async (listener: RequestListener, options = { signal, onBytes: (_: number) => {} }) =>
    downloadFile({ url: await serve(listener), bytes: body.length, sha256 }, join(folder, 'file'), options)

  test('arrives whole, with progress', async () => {
    const onBytes = vi.fn()
    await download((_, response) => response.end(body), { signal, onBytes })
    expect(await readFile(join(folder, 'file'))).toEqual(body)
    expect(onBytes).toHaveBeenLastCalledWith(1000)
  })

  test.each<[string, RequestListener, RegExp]>([
    ['has other bytes', (_, response) => response.end(Buffer.alloc(1000)), /wrong checksum/],
    ['is too long', (_, response) => response.end(Buffer.concat([body, body])), /wrong checksum/],
    ['is refused', (_, response) => response.writeHead(403).end(), /answered 403/],
    ['breaks off', (_, response) => response.write('weig', () => response.destroy()), /Check the connection/],
  ])('that %s leaves nothing', async (_, listener, message) => {
    await expect(download(listener)).rejects.toMatchObject(failure('download', message))
    expect(await readdir(folder)).toEqual([])
  })

  test('that is stopped leaves nothing', async () => {
    const controller = new AbortController()
    const options = { signal: controller.signal, onBytes: () => controller.abort('stopped') }
    await expect(download((_, response) => response.write('weig'), options)).rejects.toBe('stopped')
    expect(await readdir(folder)).toEqual([])
  })

  test('of the starter asks HF_ENDPOINT for the pinned revision', async () => {
    const asked: unknown[] = []
    vi.stubEnv('CROSSCHECK_HOME', folder)
    vi.stubEnv('HF_ENDPOINT', `${await serve((request, response) => response.end(`${asked.push(request.url)}`))}/`)
    await expect(ensureStarter({ signal, onProgress: () => {} })).rejects.toMatchObject(failure('download', /checksum/))
    expect(asked).toEqual([
      '/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac/config.json',
    ])
    expect(await readdir(join(folder, 'models'))).toEqual([])
  })
})

test.each([
  [0, 0x0000],
  [2 ** -24, 0x0001],
  [2 ** -14, 0x0400],
  [1, 0x3c00],
  [1.5, 0x3e00],
])('a Q8_0 block with the scale %d stores it in half precision', (scale, bits) => {
  const block = Buffer.from(quantizeQ8(new Float32Array(32).fill(-127 * scale, 0, 1)))
  expect([block.readUInt16LE(0), block.readInt8(2), block.readInt8(3)]).toEqual([bits, scale && -127, 0])
})

test('CROSSCHECK_THREADS must be a positive whole number', () => {
  vi.stubEnv('CROSSCHECK_THREADS', '3')
  expect(requestedThreads()).toBe(3)
  vi.stubEnv('CROSSCHECK_THREADS', 'many')
  expect(requestedThreads).toThrow(/whole number above 0/)
})
