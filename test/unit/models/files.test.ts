import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { inspectGguf } from '../../../models/gguf-file'
import { requestedThreads } from '../../../models/llama/threads'
import { quantizeQ8 } from '../../../models/starter/quantize'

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
