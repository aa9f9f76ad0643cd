import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { open, readdir, readFile, rm, statfs, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { downloadModel, removeDownload, storedDownloads } from '../../../models/download/hub-model'
import { ensureStarter, removeStarter } from '../../../models/starter/starter'
import type { DownloadProgress } from '../../../shared/library'
import { COMMAND } from '../../support/command'
import { failure, quietly, SHARDS, setUp } from './download-support'

vi.mock('node:fs/promises', async (original) => {
  const fs = await original<typeof import('node:fs/promises')>()
  return { ...fs, statfs: vi.fn(fs.statfs), open: vi.fn(fs.open) }
})

const MODEL = 'hf:o/m:Q4_K_M'
const STALL_IN_SECOND_SHARD = [{ kind: 'none' }, { kind: 'stall', after: 400 }] as const
const freeSpace = (bytes: number) => vi.mocked(statfs).mockResolvedValueOnce({ bavail: bytes, bsize: 1 } as never)
const arrived = (folder: string, receivedBytes: number) =>
  vi.waitFor(async () => expect(await storedDownloads(folder)).toMatchObject([{ receivedBytes }]), 20_000)

async function expectWhole(path: string) {
  expect(basename(path)).toBe('m-Q4_K_M-00001-of-00003.gguf')
  for (const [name, bytes] of Object.entries(SHARDS)) {
    expect(await readFile(join(dirname(path), basename(name)))).toEqual(bytes)
  }
}

async function paused() {
  const context = await setUp()
  context.hub.faults.push(...STALL_IN_SECOND_SHARD)
  const controller = new AbortController()
  const download = downloadModel(MODEL, context.folder, { ...quietly, signal: controller.signal })
  await arrived(context.folder, 1400)
  controller.abort('paused')
  await expect(download).rejects.toBe('paused')
  return context
}

test('a model arrives from a listing of several pages, and then needs no network', async () => {
  const { hub, folder } = await setUp({ a: Buffer.of(1), b: Buffer.of(2), c: Buffer.of(3), ...SHARDS })
  const reports: DownloadProgress[] = []
  const path = await downloadModel(MODEL, folder, { ...quietly, onProgress: (progress) => reports.push(progress) })
  await expectWhole(path)
  expect(reports[0]?.phase).toBe('preparing')
  expect(reports.at(-1)).toMatchObject({ phase: 'verifying', receivedBytes: 3000, totalBytes: 3000 })
  await hub.close()
  expect(await downloadModel(MODEL, folder, quietly)).toBe(path)
  expect(await storedDownloads(folder)).toEqual([
    { reference: MODEL, path, totalBytes: 3000, receivedBytes: 3000, complete: true },
  ])
})

test('a paused download resumes at its own commit, though the branch has moved', async () => {
  const { hub, folder, ranges } = await paused()
  expect(await storedDownloads(folder)).toMatchObject([{ complete: false }])
  hub.publish('o/m', Object.fromEntries(Object.keys(SHARDS).map((name) => [name, Buffer.alloc(1000)])))
  await expectWhole(await downloadModel(MODEL, folder, quietly))
  expect(ranges()).toEqual([undefined, undefined, 'bytes=400-', undefined])
})

test('another process waits for a download, and takes it over when that one is killed', async () => {
  const { hub, folder: home, ranges } = await setUp()
  const folder = join(home, 'models')
  hub.faults.push(...STALL_IN_SECOND_SHARD)
  const env = { ...process.env, CROSSCHECK_HOME: home }
  const child = spawn(process.execPath, [COMMAND, 'models', 'pull', MODEL], { env, stdio: 'ignore' })
  onTestFinished(() => void child.kill())
  await arrived(folder, 1400)

  const onProgress = vi.fn()
  const download = downloadModel(MODEL, folder, { ...quietly, onProgress })
  await vi.waitFor(() => expect(onProgress.mock.calls.length).toBeGreaterThan(2), 20_000)
  expect(onProgress).toHaveBeenLastCalledWith(expect.objectContaining({ phase: 'preparing', receivedBytes: 1400 }))
  expect(ranges()).toHaveLength(2)
  await expect(removeDownload(MODEL, folder)).rejects.toThrow('being downloaded')
  child.kill('SIGKILL')
  await once(child, 'exit')
  await expectWhole(await download)
  expect(ranges()).toEqual([undefined, undefined, 'bytes=400-', undefined])
})

test('only the corrupt shard is fetched again', async () => {
  const { hub, folder, ranges } = await setUp()
  hub.faults.push({ kind: 'none' }, { kind: 'corrupt' })
  await expectWhole(await downloadModel(MODEL, folder, quietly))
  expect(ranges()).toHaveLength(4)
})

test('a revision and an odd file name reach the hub intact', async () => {
  const { hub, folder } = await setUp()
  hub.publish('o/m', { 'a b/100%?.gguf': Buffer.from('proposed') }, 'refs/pr/1')
  expect(await readFile(await downloadModel('hf:o/m#refs/pr/1', folder, quietly), 'utf8')).toBe('proposed')
})

test('two references to one model share a copy, which goes with the last of them', async () => {
  const { folder, ranges } = await setUp()
  const [path, same] = await Promise.all([
    downloadModel(MODEL, folder, quietly),
    downloadModel('hf:o/m', folder, quietly),
  ])
  expect([same, ranges().length]).toEqual([path, 3])
  await writeFile(join(folder, 'mine.gguf'), '')
  await removeDownload(MODEL, folder)
  await expectWhole(path)
  expect(await storedDownloads(folder)).toMatchObject([{ reference: 'hf:o/m', complete: true }])
  await removeDownload('hf:o/m', folder)
  await removeDownload('hf:o/m', folder)
  expect(await readdir(folder)).toEqual(['mine.gguf'])
})

test('a deleted shard or a damaged record is mended; a newer record is left alone', async () => {
  const { folder, ranges } = await setUp()
  const path = await downloadModel(MODEL, folder, quietly)
  const record = join(dirname(path), 'download.json')
  await rm(path)
  expect(await storedDownloads(folder)).toMatchObject([{ receivedBytes: 2000, complete: false }])
  await writeFile(record, '{')
  await expectWhole(await downloadModel(MODEL, folder, quietly))
  expect(ranges()).toHaveLength(4)
  await writeFile(record, '{"version":2}')
  await expect(downloadModel(MODEL, folder, quietly)).rejects.toMatchObject(failure('storage', /newer Crosscheck/))
  expect(await readFile(record, 'utf8')).toBe('{"version":2}')
})

test('space is checked first, for what is left', async () => {
  const { folder, ranges } = await paused()
  freeSpace(200_001_599)
  await expect(downloadModel(MODEL, folder, quietly)).rejects.toMatchObject(failure('storage', /needs 200 MB.*Free/))
  expect(ranges()).toHaveLength(2)
  freeSpace(200_001_600)
  await expectWhole(await downloadModel(MODEL, folder, quietly))
})

test.each([
  ['ENOSPC', /is full.*kept/],
  ['EROFS', /Could not write.*EROFS.*kept/],
])('%s in mid-download is explained, and loses nothing', async (code, message) => {
  const { folder } = await paused()
  vi.mocked(open).mockRejectedValueOnce(Object.assign(new Error(code), { code, syscall: 'open' }))
  await expect(downloadModel(MODEL, folder, quietly)).rejects.toMatchObject(failure('storage', message))
  await arrived(folder, 1400)
  await expectWhole(await downloadModel(MODEL, folder, quietly))
})

test('the token goes to the hub, not along its redirect, and into no message', async () => {
  const { hub, folder } = await setUp(SHARDS, { token: 'hf_right' })
  for (const token of ['', 'hf_wrong', 'hf_wr\nong']) {
    vi.stubEnv('HF_TOKEN', token)
    await expect(downloadModel(MODEL, folder, quietly)).rejects.toThrow(/^(?!.*hf_wr).*HF_TOKEN/s)
  }
  hub.requests.length = 0
  vi.stubEnv('HF_TOKEN', 'hf_right\n')
  await expectWhole(await downloadModel(MODEL, folder, quietly))
  expect(new Set(hub.requests.map(({ to, authorization }) => `${to} ${authorization}`))).toEqual(
    new Set(['hub Bearer hf_right', 'storage undefined']),
  )
})

test('an HF_ENDPOINT that is no URL is refused', async () => {
  const { folder } = await setUp()
  vi.stubEnv('HF_ENDPOINT', 'mirror')
  await expect(downloadModel(MODEL, folder, quietly)).rejects.toMatchObject(failure('usage', /HF_ENDPOINT must be/))
})

test('the starter asks HF_ENDPOINT for its pinned revision, and a partial one can be removed', async () => {
  const { hub, folder } = await setUp()
  const revision = '12fd25f77366fa6b3b4b768ec3050bf629380bac'
  hub.publish('HuggingFaceTB/SmolLM2-135M-Instruct', { 'config.json': Buffer.alloc(861) }, revision)
  vi.stubEnv('CROSSCHECK_HOME', folder)
  await expect(ensureStarter(quietly)).rejects.toMatchObject(failure('download', /config.json.*checksum/))
  await removeStarter()
  expect(await readdir(join(folder, 'models'))).toEqual([])
})
