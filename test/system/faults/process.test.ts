import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mapValues } from 'es-toolkit'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { EXPORTS } from '../../../engine/export/formats'
import { ReviewService } from '../../../engine/service/service'
import { storedDownloads } from '../../../models/download/hub-model'
import { ModelLibrary } from '../../../models/library/library'
import { INTERRUPTED } from '../../../shared/history'
import { scratchFolder } from '../../support/command'
import { startMockHub } from '../../support/mock-hub'
import { preferTheEdit, vote } from '../../support/scripted-model'
import { FILES, FIXED, filesIn, reviewArguments, SCRIPT, user } from '../../unit/faults/process-support'
import { request } from '../../unit/history/support'

afterEach(() => vi.unstubAllEnvs())

const SOON = { timeout: 40_000 }
const STAGES = {
  review: SCRIPT.review,
  vote: () => vote(true),
  edit: SCRIPT.edit,
  judge: preferTheEdit,
  recheck: () => ({ reason: 'It is gone.', fixed: true }),
  rate: () => ({ reason: 'Nothing is open.', confidence: 'high' }),
}

/** The app's service, with a data folder of its own. */
function openApp(url) {
  const home = scratchFolder()
  vi.stubEnv('CROSSCHECK_HOME', home)
  const service = new ReviewService(new ModelLibrary('the test', { url, parallel: 1 }))
  onTestFinished(() => service.dispose())
  return { home, service }
}

test('killed at every stage, a review is resumed or run again to the same end, and repeats no call', async () => {
  const { home, start, run } = user()
  let [fatal, running, answered] = [null, null, []]
  const script = mapValues(STAGES, (answer, kind) => (prompt) => {
    if (kind === fatal) return new Promise(() => running.child.kill('SIGKILL'))
    answered.push(prompt.call.seed)
    return answer(prompt)
  })
  const { server, review } = await reviewArguments(script)
  const whole = await user().run([...review, '--format', 'patch'])
  const calls = answered.splice(0).sort()
  expect(whole).toMatchObject({ status: 1, stdout: expect.stringMatching(/net \+ tax.*width \* height/s) })

  for (const kind of Object.keys(STAGES)) {
    fatal = kind
    running = start(review)
    expect(await running.ended, kind).toMatchObject({ signal: 'SIGKILL', stdout: '' })
    fatal = null

    const byCommands = [...answered]
    const app = openApp(server.url)
    cpSync(home, app.home, { recursive: true })
    const [latest] = app.service.list().reviews
    expect(latest, kind).toMatchObject({ ending: INTERRUPTED, verdict: null })
    expect(EXPORTS.patch(await (await app.service.resume(latest.id)).done), kind).toBe(whole.stdout)
    expect(answered.sort(), kind).toEqual(calls)
    answered = byCommands
  }
  expect(await run([...review, '--format', 'patch'])).toMatchObject({ status: 1, stdout: whole.stdout })
  expect(answered.sort()).toEqual(calls)
  expect(readdirSync(join(home, 'history', 'running'))).toEqual([])
}, 180_000)

test('killed between two files of --write, each is whole, and the same command finishes and tidies up', async () => {
  const { cwd, run } = user()
  const { review } = await reviewArguments()
  const preload = `const fs = require('node:fs'), rename = fs.renameSync
    fs.renameSync = (from, to) => to.endsWith('b.go') ? process.kill(process.pid, 'SIGKILL') : rename(from, to)`
  const env = { NODE_OPTIONS: `--require "${join(scratchFolder({ 'die.cjs': preload }), 'die.cjs')}"` }
  expect(await run([...review, '--write'], { env })).toMatchObject({ signal: 'SIGKILL' })
  expect(filesIn(cwd)).toMatchObject({ 'a.go': FIXED['a.go'], 'b.go': FILES['b.go'] })
  await run([...review, '--write'])
  expect(filesIn(cwd)).toEqual(FIXED)
})

test('no signal leaves a test command running, and the copy of a killed review goes with the next', async () => {
  const { temporary, start } = user()
  const { review } = await reviewArguments()
  for (const signal of ['SIGKILL', 'SIGHUP']) {
    const pidFile = join(scratchFolder(), 'pid')
    const { child, ended } = start([...review, '--test-command', `sleep 60 & echo $! > ${pidFile}; wait`])
    await expect.poll(() => readFileSync(pidFile, 'utf8'), SOON).toMatch(/\d/)
    child.kill(signal)
    expect((await ended).status).toBe(signal === 'SIGKILL' ? null : 3)
    const state = () => spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8').trim()]).stdout.toString()
    await expect.poll(state, { timeout: 5000 }).toMatch(/^(Z|$)/)
  }
  expect(readdirSync(temporary)).toEqual([])
})

test('SIGTERM at the last call is no approval, and writes nothing', async () => {
  const { cwd, start } = user()
  const { review } = await reviewArguments({
    review: (prompt) => {
      const { findings, ...rest } = SCRIPT.review(prompt)
      return { ...rest, findings: findings.map((finding) => ({ ...finding, tier: 'SUGGESTION' })) }
    },
    edit: SCRIPT.edit,
    rate: () => new Promise(() => child.kill('SIGTERM')),
  })
  const { child, ended } = start([...review, '--write', '--format', 'json'])
  const { status, stdout, stderr } = await ended
  expect([status, JSON.parse(stdout).verdict]).toEqual([3, 'INCOMPLETE'])
  expect(stderr).toMatch(/edit accepted: .*Wrote nothing/s)
  expect(filesIn(cwd)).toEqual(FILES)
})

test('Ctrl-C while the code is piped in reviews none of it', async () => {
  const { home, start } = user()
  const { child, ended } = start(['review', '-', '--model', 'none'])
  // More than a pipe holds, so the command is reading once this is written.
  await new Promise((resolve) => child.stdin.write('x = 1\n'.repeat(200_000), resolve))
  child.kill('SIGINT')
  expect(await ended).toMatchObject({ signal: 'SIGINT', stdout: '' })
  expect(readdirSync(home)).toEqual([])
})

test('a closed terminal pauses a download, and keeps its bytes', async () => {
  const hub = await startMockHub({ 'o/m': { 'm.gguf': Buffer.alloc(1000) } })
  onTestFinished(hub.close)
  hub.faults.push({ kind: 'stall', after: 400 })
  const { home, start } = user()
  const models = join(home, 'models')
  const { child, ended } = start(['models', 'pull', 'hf:o/m'], { env: { HF_ENDPOINT: hub.url } })
  await vi.waitFor(async () => expect(await storedDownloads(models)).toMatchObject([{ receivedBytes: 400 }]), SOON)
  child.kill('SIGHUP')
  expect(await ended).toMatchObject({ status: 3, stderr: expect.stringContaining('Paused') })
  expect(await storedDownloads(models)).toMatchObject([{ receivedBytes: 400 }])
  expect(readdirSync(models)).toHaveLength(1)
})

test('readers that have gone away change neither the status nor --write', async () => {
  const { cwd, start } = user()
  const { child, ended } = start([...(await reviewArguments()).review, '--write'])
  child.stdout.destroy()
  child.stderr.destroy()
  expect((await ended).status).toBe(1)
  expect(filesIn(cwd)).toEqual(FIXED)
})

test('an approval that the disk cuts short exits with 3', async () => {
  const { review } = await reviewArguments({})
  const { status, stderr } = await user().run([...review, '--format', 'json'], { shell: 'ulimit -f 1; exec >result' })
  expect([status, stderr]).toEqual([3, expect.stringContaining('output could not be written (EFBIG')])
})

test.skipIf(!existsSync('/dev/full'))('a full disk costs the progress nothing, and fails any output', async () => {
  const { run } = user()
  const { review } = await reviewArguments({})
  const approved = { status: 0, stdout: expect.stringContaining('APPROVED') }
  expect(await run(review, { shell: 'exec 2>/dev/full' })).toMatchObject(approved)
  const failed = { status: 3, stderr: expect.stringMatching(/^crosscheck: The output could not be written.*\n$/) }
  expect(await run(['models', 'folder'], { shell: 'exec >/dev/full' })).toMatchObject(failed)
})

test('a crash exits with 3, never with the 1 of "changes requested"', async () => {
  const preload = "process.on('SIGUSR2', () => { throw new Error('A bug.') })"
  const env = { NODE_OPTIONS: `--require "${join(scratchFolder({ 'bug.cjs': preload }), 'bug.cjs')}"` }
  const { review } = await reviewArguments({ review: () => new Promise(() => child.kill('SIGUSR2')) })
  const { child, ended } = user().start(review, { env })
  expect(await ended).toMatchObject({ status: 3, stderr: expect.stringContaining('A bug.') })
})

test('the app and two commands begin one history together, and each review is saved', async () => {
  const { server, review } = await reviewArguments()
  const { home, service } = openApp(server.url)
  const commands = [1, 2].map(() => user(FILES, home).run([...review, '--no-cache']))
  await expect.poll(() => existsSync(join(home, 'history')), { ...SOON, interval: 1 }).toBe(true)
  await service.start(request()).done
  for (const { stderr } of await Promise.all(commands)) expect(stderr).not.toContain('saved')
  expect(service.list().reviews.map(({ ending }) => ending)).toEqual(Array(3).fill({ kind: 'done' }))
})
