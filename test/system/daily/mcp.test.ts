import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { crosscheck, scratchFolder } from '../../support/command'
import { agentIn } from '../../support/mcp'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report } from '../../support/scripted-model'
import { repository } from '../../unit/engine/git/support'

const CODE = 'def mean(values):\n    return sum(values) / len(values)\n'
const QUICK = { effort: 'quick', passes: 1 }

async function model(script = {}) {
  const server = await scriptedEndpoint({
    review: ({ shared }) =>
      shared.includes('len(values)') ? report(problem({ title: 'Divides by zero', quote: '/ len(values)' })) : report(),
    edit: () => edit(['len(values)', 'max(len(values), 1)']),
    ...script,
  })
  onTestFinished(server.close)
  return { server, flags: ['--endpoint', server.url, '--trust-model'] }
}

test("the SDK's client drives a whole review, asks about a finding and dismisses it, and no file changes", async () => {
  const { root, write, git } = repository({ 'a.py': 'x = 1\n' })
  write({ 'mean.py': CODE })
  const { client, call } = await agentIn(root, (await model()).flags)
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'review_change',
    'review_files',
    'review_text',
    'get_result',
    'ask',
    'dismiss',
  ])

  const progress = []
  const result = await call(
    'review_change',
    { task: 'Average', ...QUICK },
    { onprogress: ({ message }) => progress.push(message) },
  )
  expect(result).toMatchObject({
    verdict: 'CHANGES REQUESTED',
    findings: [{ tier: 'BLOCKER', file: 'mean.py', line: 2, fixed: true }],
    patch: expect.stringContaining('max(len'),
  })
  expect(JSON.stringify(result).length).toBeLessThan(1000)
  expect(progress).toContain('upheld: Divides by zero')

  const about = { id: result.id, finding: result.findings[0].id }
  expect(await call('ask', { ...about, question: 'Why?' })).toEqual({ answer: 'It is so.' })
  expect((await call('get_result', { id: result.id, detail: 'full' })).findings[0].votes).toHaveLength(2)
  expect(await call('dismiss', { ...about, reason: 'Never empty' })).toMatchObject({ verdict: 'APPROVED' })
  expect(await call('review_files', { paths: ['a.py'], ...QUICK })).toMatchObject({ verdict: 'APPROVED', findings: [] })
  expect(git('status', '--porcelain')).toBe('?? mean.py\n')
})

test('a review that outlasts its call is fetched later, and a cancelled call stops its review', async () => {
  let release = () => {}
  const held = new Promise((resolve) => {
    release = resolve
  })
  const { server, flags } = await model({
    review: ({ shared }) => (shared.includes('never') ? new Promise(() => {}) : held.then(() => report())),
  })
  const home = scratchFolder()
  const { call } = await agentIn(scratchFolder(), flags, { home })
  const { id, status } = await call('review_text', { text: CODE, name: 'mean.py', wait_seconds: 0, ...QUICK })
  release()
  expect([status, (await call('get_result', { id })).verdict]).toEqual(['running', 'APPROVED'])

  const controller = new AbortController()
  const cancelled = call('review_text', { text: 'never = 1\n', name: 'b.py' }, { signal: controller.signal })
  await vi.waitFor(() => expect(JSON.stringify(server.requests)).toContain('never = 1'), 30_000)
  controller.abort()
  await expect(cancelled).rejects.toThrow()
  const latest = async () =>
    JSON.parse(
      (await crosscheck(['history', 'list', '--format', 'json'], { env: { CROSSCHECK_HOME: home } })).stdout,
    )[0]
  await vi.waitFor(async () => expect(await latest()).toMatchObject({ title: 'b.py', status: 'stopped' }), 30_000)
})

test("it reads only within the client's roots, or else where it started", async () => {
  const { root, write } = repository({ 'AGENTS.md': 'PRIVATE rule', 'api/b.py': 'x = 1\n', 'web/a.py': 'x = 1\n' })
  write({ 'api/b.py': 'PRIVATE = 2\n', 'web/a.py': 'x = 2\n' })
  const [web, home] = [join(root, 'web'), scratchFolder()]
  symlinkSync(join(root, 'api/b.py'), join(web, 'link.py'))
  await crosscheck(['review', 'api', '--model', 'none'], { cwd: root, env: { CROSSCHECK_HOME: home } })
  const { server, flags } = await model()
  for (const { call } of [await agentIn(web, flags, { home }), await agentIn(root, flags, { roots: [web], home })]) {
    for (const path of ['../api/b.py', join(root, 'api'), 'link.py']) {
      await expect(call('review_files', { paths: [path] })).rejects.toThrow(/outside the folders/)
    }
    await expect(call('review_change', { folder: '..' })).rejects.toThrow(/outside the folders/)
    const [other] = JSON.parse(
      (await crosscheck(['history', 'list', 'PRIVATE', '--format', 'json'], { env: { CROSSCHECK_HOME: home } })).stdout,
    )
    await expect(call('get_result', { id: other.id })).rejects.toThrow(/outside the folders/)
    expect(await call('review_change', QUICK)).toMatchObject({ verdict: 'APPROVED' })
  }
  expect(JSON.stringify(server.requests)).toContain('x = 2')
  expect(JSON.stringify(server.requests)).not.toContain('PRIVATE')
})

test('an agent reviews a commit or a range, narrowed by paths that stay within its roots', async () => {
  const { root, commit } = repository({ 'a.py': 'x = 1\n' })
  commit({ 'src/mean.py': CODE, 'src/b.py': 'b = 1\n', 'c.py': 'c = 1\n' })
  const { call } = await agentIn(join(root, 'src'), (await model()).flags)
  const verdictOf = async (change) => (await call('review_change', { ...QUICK, ...change })).verdict
  expect(await verdictOf({ scope: 'commit', exclude: ['mean.py'] })).toBe('APPROVED')
  expect(await verdictOf({ scope: 'range', ref: 'HEAD~1..', paths: ['mean.py'] })).toBe('CHANGES REQUESTED')
  await expect(verdictOf({ scope: 'commit', paths: ['../c.py'] })).rejects.toThrow(/is outside/)
  await expect(verdictOf({ scope: 'range' })).rejects.toThrow(/needs a ref/)
  await expect(verdictOf({ commit: 'HEAD' })).rejects.toThrow(/Unrecognized key.*commit/)
})
