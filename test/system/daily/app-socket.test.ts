import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { socketPath } from '../../../engine/service/app-socket/address'
import { handToApp, requestForApp } from '../../../engine/service/app-socket/client'
import { connectionOver } from '../../../engine/service/app-socket/protocol'
import { serveCommands } from '../../../engine/service/app-socket/server'
import { ReviewService } from '../../../engine/service/service'
import { ModelLibrary } from '../../../models/library/library'
import { ReviewRequest } from '../../../shared/request'
import { COMMAND, crosscheck, scratchFolder } from '../../support/command'
import { agentIn } from '../../support/mcp'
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
  const commands = await serveCommands(service, library, { onReview: (id) => handed.push(id) })
  onTestFinished(() => commands.close().then(() => service.dispose()))
  return { service, commands, handed, latest: () => service.stateOf(handed.at(-1)) }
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
  await app.service.triage(app.latest().id, (triage) => triage.write([]))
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
  await expect.poll(() => app.latest().ending, { timeout: 20_000 }).toEqual({ kind: 'stopped' })
})

test('an app that goes away in the middle of a review gives exit status 3', async () => {
  const server = saveEndpoint(await loopbackEndpoint(() => {}))
  const app = await openApp()
  const running = review(scratchFolder({ 'mean.py': CODE }))
  await expect.poll(() => server.requests.length, { timeout: 40_000 }).toBeGreaterThan(0)
  await app.commands.close()
  expect(await running).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining('app closed') })
})

test("the app's own endpoint never gets the command's code", async () => {
  const other = await scriptedEndpoint()
  onTestFinished(other.close)
  const app = await openApp({ url: other.url })
  const folder = scratchFolder({ 'mean.py': CODE })
  await review(folder)
  expect(app.latest().modelCheck.kind).toBe('absent')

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
    await second.commands.close()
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
  const asked = []
  const server = createServer((socket) => {
    const command = connectionOver(socket)
    command.onRequest((method) => asked.push(method) && '0/0.0.0')
    command.listen()
  }).listen(path)
  onTestFinished(() => void server.close())
  expect(await hand()).toBeNull()
  expect(asked).toEqual(['version'])
})

test.each([
  ['a test command', paste({ test: { command: 'true', cwd: '.' } })],
  ['no model', paste({ model: undefined })],
])('a request with %s starts nothing', async (_, request) => {
  const { handed } = await openApp()
  const app = connectionOver(connect(socketPath(home)))
  app.listen()
  expect(await app.sendRequest('review', request)).toMatchObject({ ok: false, failure: { code: 'usage' } })
  expect(handed).toEqual([])
})

test('bytes that are no message end their connection, and nothing else', async () => {
  const app = await openApp()
  const socket = connect(socketPath(home))
  socket.write('hello\r\n\r\n')
  expect(await text(socket)).toBe('')
  await (await hand()).close()
  expect(app.handed).toHaveLength(1)
})

test('an agent over MCP, and its questions and dismissals, go to the open app', async () => {
  saveEndpoint(await scriptedEndpoint(SCRIPT))
  const { latest, service } = await openApp()
  const { call } = await agentIn(scratchFolder(), ['--trust-model'], { home })
  const { id, findings } = await call('review_text', { text: CODE, name: 'mean.py', effort: 'quick', passes: 1 })
  const about = { id, finding: findings[0].id }
  const heard = []
  onTestFinished(service.subscribe(({ type }) => heard.push(type)))
  await call('ask', { ...about, question: 'Why?' })
  await call('dismiss', { ...about, reason: 'Never empty' })
  expect(latest()).toMatchObject({ id, verdict: 'APPROVED' })
  expect(heard).toEqual(expect.arrayContaining(['answered', 'set-aside']))
})
