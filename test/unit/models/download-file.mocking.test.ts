import { createHash, randomBytes } from 'node:crypto'
import { open, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { downloadFiles } from '../../../models/download/download-file'
import { hubUrl } from '../../../models/download/hub-request'
import { progressMeter } from '../../../models/download/progress-meter'
import type { DownloadProgress } from '../../../shared/library'
import type { Fault } from '../../support/mock-hub'
import { failure, quietly, setUp } from './download-support'

const body = randomBytes(1000)
const sha256 = createHash('sha256').update(body).digest('hex')
const drop = (after: number): Fault => ({ kind: 'drop', after })
const status = (status: number, retryAfter = ''): Fault => ({ kind: 'status', status, retryAfter })
const times = (count: number, fault: Fault) => Array.from({ length: count }, () => fault)

const waits = vi.hoisted((): number[] => [])
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms: number) => void waits.push(ms) }))

async function serve(faults: Fault[], served = body) {
  const { hub, folder, ranges } = await setUp({ file: served })
  hub.faults.push(...faults)
  waits.length = 0
  const remote = { name: 'file', url: hubUrl('o/m', 'main', 'file'), bytes: body.length, sha256 }
  const download = () => downloadFiles([remote], folder, quietly, { stallMs: 1500, firstDelayMs: 500 })
  return { hub, folder, ranges, download, read: (name = 'file') => readFile(join(folder, name)) }
}

test.each<[string, Fault[], (string | undefined)[]]>([
  ['drops', [drop(300), drop(200)], [undefined, 'bytes=300-', 'bytes=500-']],
  ['stalls', [{ kind: 'stall', after: 300 }], [undefined, 'bytes=300-']],
  ['ignores Range', [drop(300), { kind: 'ignore-range' }], [undefined, 'bytes=300-']],
  ['corrupts it once', [drop(300), { kind: 'corrupt' }], [undefined, 'bytes=300-', undefined]],
  ['answers 503 and 429', [status(503), status(429)], [undefined, undefined, undefined]],
  ['is hidden by a sign-in page', [drop(300), { kind: 'login-page' }], [undefined, 'bytes=300-', 'bytes=300-']],
])('a file arrives whole from a server that %s', async (_, faults, expected) => {
  const { download, read, ranges, folder } = await serve(faults)
  await download()
  expect(await read()).toEqual(body)
  expect(ranges()).toEqual(expected)
  expect(await readdir(folder)).toEqual(['file'])
})

test('progress renews the retries', async () => {
  const { download, read } = await serve(times(15, drop(50)))
  await download()
  expect(await read()).toEqual(body)
  expect(waits).toEqual(Array(15).fill(500))
})

test('retries back off and end, and the bytes are kept for the next try', async () => {
  const { download, read, ranges, folder } = await serve([drop(300), ...times(10, status(500))])
  await expect(download()).rejects.toMatchObject(failure('download', /answered 500.*Check the connection.*kept/))
  expect(waits).toEqual([500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000, 30_000, 30_000])
  expect(await readdir(folder)).toEqual(['file.part'])
  await download()
  expect(ranges().at(-1)).toBe('bytes=300-')
  expect(await read()).toEqual(body)
})

test('a server that is down from the start is given up sooner', async () => {
  const { download, hub } = await serve([])
  await hub.close()
  await expect(download()).rejects.toMatchObject(failure('download', /ECONNREFUSED.*Check the connection/))
  expect(waits).toEqual([500, 1000, 2000])
})

test('Retry-After is honoured in seconds and as a date, and reported when it is too long', async () => {
  const soon = new Date(Date.now() + 300_000).toUTCString()
  const { download } = await serve([status(429, '7'), status(429, soon), status(429, '3600')])
  await expect(download()).rejects.toMatchObject(failure('download', /429.*60 minutes/))
  expect(waits).toEqual([7000, expect.closeTo(300_000, -5)])
})

test.each<[string, Fault[], RegExp, number]>([
  ['corrupt twice', times(2, { kind: 'corrupt' }), /twice with the wrong checksum/, 2],
  ['forbidden', [status(403)], /403.*gated.*licence.*HF_TOKEN/, 1],
  ['missing', [status(404)], /404.*Check the name/, 1],
])('a file that is %s fails, and never gets its name', async (_, faults, message, requests) => {
  const { download, folder, ranges } = await serve(faults)
  await expect(download()).rejects.toMatchObject(failure('download', message))
  expect(await readdir(folder)).not.toContain('file')
  expect(ranges()).toHaveLength(requests)
})

test('a file of another size is refused before it is written', async () => {
  const { download, read } = await serve([], Buffer.concat([body, body]))
  await expect(download()).rejects.toMatchObject(failure('download', /2000 bytes where 1000/))
  expect(await read('file.part')).toHaveLength(0)
})

test('a write that fails half way is not retried, and what it wrote is built on', async () => {
  const { download, read, folder, ranges } = await serve([])
  const part = await open(join(folder, 'file.part'), 'a')
  vi.spyOn(Object.getPrototypeOf(part), 'appendFile').mockImplementationOnce(async () => {
    await part.write(body.subarray(0, 123))
    throw new Error('full')
  })
  await expect(download()).rejects.toThrow(/^full$/)
  await part.close()
  await download()
  expect(ranges()).toEqual([undefined, 'bytes=123-'])
  expect(await read()).toEqual(body)
})

test('speed and time left come from recent bytes, not from those of an earlier run', () => {
  const reports: DownloadProgress[] = []
  let now = 0
  const meter = progressMeter(
    10_000,
    (progress) => reports.push(progress),
    () => now,
  )
  for (const [at, phase, bytes] of [
    [0, 'receiving', 5000],
    [10, 'receiving', 5001],
    [2000, 'receiving', 5200],
    [22_000, 'receiving', 6200],
    [22_001, 'retrying', 6200],
  ] as const) {
    now = at
    meter.report(phase, bytes)
  }
  meter.stop()
  expect(reports.map(({ bytesPerSecond, secondsLeft }) => [bytesPerSecond, secondsLeft])).toEqual([
    [null, null],
    [100, 48],
    [50, 76],
    [null, null],
  ])
})

test('a silent server shows no speed, until bytes come again or the download is over', ({ onTestFinished }) => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const reports: DownloadProgress[] = []
  const meter = progressMeter(10_000, (progress) => reports.push(progress), Date.now)
  meter.report('receiving', 0)
  vi.advanceTimersByTime(1000)
  meter.report('receiving', 1000)
  vi.advanceTimersByTime(4000)
  expect(reports.at(-1)).toMatchObject({ receivedBytes: 1000, bytesPerSecond: 0, secondsLeft: null })

  meter.report('receiving', 2000)
  meter.stop()
  vi.runAllTimers()
  expect(reports.map(({ bytesPerSecond }) => bytesPerSecond)).toEqual([null, 1000, 0, 400])
})
