import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createAnalysers } from '../../../engine/analysers/analysers'
import { socketPath } from '../../../engine/door/address'
import { handToApp, requestForApp } from '../../../engine/door/client'
import { DOOR_VERSION } from '../../../engine/door/messages'
import { openDoor } from '../../../engine/door/server'
import { ReviewService } from '../../../engine/service'
import { Dismissals } from '../../../engine/triage/dismissals'
import { Triage } from '../../../engine/triage/triage'
import { ModelLibrary } from '../../../models/library/library'
import { ReviewRequest } from '../../../shared/request'
import { COMMAND, crosscheck, scratchFolder } from '../../support/command'
import { loopbackEndpoint, scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report } from '../../support/scripted-model'

const CODE = 'def mean(values):\n    return sum(values) / len(values)  # one\u2028line\n'
const SCRIPT = {
  review: ({ shared }) =>
    shared.includes('max(') ? report() : report(problem({ title: 'Divides by zero', quote: '/ len(values)' })),
  edit: () => edit(['len(values)', 'max(len(values), 1)']),
}
const FLAGS = ['--trust-model', '--effort', 'quick', '--passes', '1']

let home: string
beforeEach(() => {
  home = scratchFolder()
  vi.stubEnv('CROSSCHECK_HOME', home)
  vi.stubEnv('OPENCLAW_LLM_ENDPOINT', undefined)
})
afterEach(() => vi.unstubAllEnvs())

async function openApp(endpointFlags = {}) {
  const library = new ModelLibrary('the test', endpointFlags)
  const service = new ReviewService(library)
  const handed = []
  const door = await openDoor(service, library, { onReview: (id) => handed.push(id) })
  onTestFinished(() => door.close().then(() => service.dispose()))
  return { service, door, handed, latest: () => service.journalOf(handed.at(-1)) }
}

function saveEndpoint(server) {
  onTestFinished(server.close)
  const settings = { version: 1, model: 'endpoint', endpoint: { url: server.url } }
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
  return server
}

const review = (cwd, ...args) =>
  crosscheck(['review', 'mean.py', ...FLAGS, ...args], { cwd, env: { CROSSCHECK_HOME: home } })
const paste = (fields = {}) => ReviewRequest.parse({ input: { kind: 'paste', text: CODE }, model: 'none', ...fields })
const hand = (request = paste()) => handToApp(request, new AbortController().signal)

test('a review in the app prints and writes what a local one does, and the app can undo it', async () => {
  saveEndpoint(await scriptedEndpoint(SCRIPT))
  const [here, there] = [scratchFolder({ 'mean.py': CODE }), scratchFolder({ 'mean.py': CODE })]
  const local = await review(here, '--write', '--format', 'patch')
  const app = await openApp()
  const handed = await review(there, '--write', '--format', 'patch')

  expect(app.handed).toHaveLength(1)
  expect(local.stdout).toContain('max(len(values), 1)')
  expect(handed).toMatchObject({ stdout: local.stdout, status: local.status })
  expect(handed.stderr).toMatch(/^Handed to the Crosscheck app.*found BLOCKER.*Wrote 1 file\./s)
  expect(readFileSync(join(there, 'mean.py'), 'utf8')).toBe(CODE.replace('len(values)', 'max(len(values), 1)'))
  await new Triage(app.latest(), new Dismissals(), createAnalysers()).write([])
  expect(readFileSync(join(there, 'mean.py'), 'utf8')).toBe(CODE)

  expect(await review(scratchFolder())).toMatchObject({ status: 2, stderr: expect.stringContaining('mean.py') })
})

test.each([
  ['SIGINT', 3],
  ['SIGKILL', null],
])('%s to the command stops its review in the app', async (signal, status) => {
  const server = saveEndpoint(await loopbackEndpoint(() => {}))
  const app = await openApp()
  const child = spawn(process.execPath, [COMMAND, 'review', '-', ...FLAGS], { stdio: ['pipe', 'ignore', 'ignore'] })
  child.stdin.end(CODE)
  await expect.poll(() => server.requests.length, { timeout: 40_000 }).toBeGreaterThan(0)
  child.kill(signal)
  expect((await once(child, 'close'))[0]).toBe(status)
  await expect.poll(() => app.latest().state.ending, { timeout: 20_000 }).toEqual({ kind: 'stopped' })
})

test('an app that goes away in the middle of a review gives exit status 3', async () => {
  const server = saveEndpoint(await loopbackEndpoint(() => {}))
  const app = await openApp()
  const running = review(scratchFolder({ 'mean.py': CODE }))
  await expect.poll(() => server.requests.length, { timeout: 40_000 }).toBeGreaterThan(0)
  await app.door.close()
  expect(await running).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining('app closed') })
})

test("the app's own endpoint never gets the command's code", async () => {
  const other = await scriptedEndpoint()
  onTestFinished(other.close)
  const app = await openApp({ url: other.url })
  const folder = scratchFolder({ 'mean.py': CODE })
  await review(folder)
  expect(app.latest().state.fitness.kind).toBe('absent')

  const saved = saveEndpoint(await scriptedEndpoint())
  await review(folder)
  expect(app.handed).toHaveLength(1)
  expect(saved.requests.length).toBeGreaterThan(0)
  expect(other.requests).toEqual([])
})

test("paths become absolute, and what needs the command's environment stays with it", () => {
  const library = { inUse: 'endpoint', hasOwnEndpoint: true }
  const input = { kind: 'paths', paths: ['a.py'], cwd: 'src' }
  expect(requestForApp(paste({ input, root: '..', model: 'm.gguf' }), library)).toMatchObject({
    input: { cwd: resolve('src') },
    root: resolve('.'),
    model: resolve('m.gguf'),
  })
  expect(requestForApp(paste({ model: 'starter' }), library).model).toBe('starter')
  expect(requestForApp(paste({ model: undefined }), library)).toBeNull()
  expect(requestForApp(paste({ test: { command: 'true', cwd: '.' } }), library)).toBeNull()
  expect(
    requestForApp(paste({ input: { kind: 'git', cwd: '.', target: { kind: 'pr', number: 1 } } }), library),
  ).toBeNull()
})

test.each([['short'], ['long'.repeat(30)]])(
  'the socket is private and has one owner, in a folder named %s',
  async (name) => {
    const folder = join(home, name)
    vi.stubEnv('CROSSCHECK_HOME', folder)
    mkdirSync(folder)
    const path = socketPath(folder)
    onTestFinished(() => rmSync(`${path}.lock`, { force: true }))
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, 'left by a crash')

    const [first, second] = [await openApp(), await openApp()]
    expect(Buffer.byteLength(path)).toBeLessThan(104)
    expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700])
    await second.door.close()
    await (await hand()).close()
    expect([first.handed.length, second.handed.length]).toEqual([1, 0])
  },
)

test('nothing is sent into a folder that others can write to', async () => {
  const app = await openApp()
  chmodSync(dirname(socketPath(home)), 0o777)
  expect(await hand()).toBeNull()
  expect(app.handed).toEqual([])
})

test('nothing is sent to an app of another version', async () => {
  const path = socketPath(home)
  mkdirSync(dirname(path), { mode: 0o700 })
  const server = createServer().listen(path)
  onTestFinished(() => void server.close())
  const heard = once(server, 'connection').then(([socket]) => {
    socket.write('{"type":"hello","version":"0/0.0.0"}\n')
    return text(socket)
  })
  expect(await hand()).toBeNull()
  expect(await heard).toBe('')
})

test.each([
  ['no JSON', 'hello'],
  ['a test command', paste({ test: { command: 'true', cwd: '.' } })],
  ['no model', paste({ model: undefined })],
])('a message with %s starts nothing', async (_, request) => {
  const app = await openApp()
  const socket = connect(socketPath(home))
  const line =
    typeof request === 'string' ? request : JSON.stringify({ type: 'review', version: DOOR_VERSION, request })
  socket.write(`${line}\n`)
  expect(await text(socket)).toContain('"type":"failed"')
  expect(app.handed).toEqual([])
})
