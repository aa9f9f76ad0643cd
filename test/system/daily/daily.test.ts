import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { COMMAND, crosscheck, scratchFolder } from '../../support/command'
import { passingTheCheck } from '../../support/fit-script'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report } from '../../support/scripted-model'
import { repository } from '../../unit/engine/git/support'

const CODE = 'def mean(values):\n    return sum(values) / len(values)\n'
const [FIRST, SECOND] = ['max(len(values), 1)', '(len(values) or 1)']

/** One review with a fixed finding, in a history of its own. */
async function reviewed(script = {}) {
  const server = await scriptedEndpoint({
    review: () => report(problem({ title: 'Divides by zero', quote: '/ len(values)' })),
    edit: ({ ask }) => (ask.includes('Use or') ? edit([FIRST, SECOND]) : edit(['len(values)', FIRST])),
    ...script,
  })
  onTestFinished(server.close)
  const setting = {
    cwd: scratchFolder({ 'mean.py': CODE, 'use.py': 'mean([])\n' }),
    env: { CROSSCHECK_HOME: scratchFolder() },
  }
  const run = (...args) => crosscheck(args, setting)
  const model = ['--endpoint', server.url, '--trust-model']
  const { stdout } = await run('review', 'mean.py', '--root', '.', '--passes', '1', '--format', 'json', ...model)
  const shown = async () => JSON.parse((await run('history', 'show', 'last', '--format', 'json')).stdout)
  return { ...setting, run, model, server, shown, result: JSON.parse(stdout) }
}

test('history lists a review, and shows it as it was printed', async () => {
  const { run, result, shown } = await reviewed()
  const [entry, other] = JSON.parse((await run('history', 'list', '--format', 'json')).stdout)
  expect([entry, other]).toMatchObject([{ title: 'mean.py', verdict: 'CHANGES REQUESTED', status: 'done' }, undefined])
  expect(await shown()).toEqual(result)
  expect((await run('history', 'show', entry.id.slice(0, 8))).stdout).toMatch(
    /^BLOCKER Divides by zero\n.*finding 1\n/m,
  )
  expect(await run('history', 'show', 'zz')).toMatchObject({ status: 2, stderr: expect.stringMatching(/no review zz/) })
})

test('history lists a paste by what it holds, and finds it by a part of that', async () => {
  const env = { CROSSCHECK_HOME: scratchFolder() }
  await crosscheck(['review', '-', '--model', 'none'], { env, input: 'class CheckoutViewModel:\n    pass\n' })
  const { stdout } = await crosscheck(['history', 'list', 'viewmodel', '--format', 'json'], { env })
  expect(JSON.parse(stdout)).toMatchObject([{ title: 'CheckoutViewModel', project: null }])
})

test('a conversation has the evidence, the look-ups and its own past, and is kept', async () => {
  const asked = []
  const ask = ({ ask }) => {
    asked.push(ask)
    const look_ups = asked.length === 1 ? [{ kind: 'file', target: 'use.py' }] : []
    return { look_ups, answer: `Answer ${asked.length}.`, edit: '' }
  }
  const { run, model, shown } = await reviewed({ ask })
  expect(await run('ask', 'last', '1', 'why?', ...model)).toMatchObject({ status: 0, stdout: 'Answer 2.\n' })
  expect(asked[1]).toMatch(/Real: It is so[\s\S]*\+.*max\(len[\s\S]*why\?[\s\S]*mean\(\[\]\)/)
  await run('ask', 'last', '1', 'are', 'you', 'sure?', ...model)
  expect(asked[2]).toMatch(/You answered: Answer 2\.\n\nThe author asks: are you sure\?/)
  expect((await shown()).findings[0].conversation).toEqual([
    { question: 'why?', answer: 'Answer 2.' },
    { question: 'are you sure?', answer: 'Answer 3.' },
  ])
  expect(await run('ask', 'last', '7', 'why?', ...model)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no finding 7/),
  })
})

test('an answer may end in another edit, which takes the place of the first and changes no file', async () => {
  const { run, model, shown, cwd } = await reviewed({ ask: () => ({ answer: 'Yes.', edit: 'Use or.' }) })
  expect((await run('ask', 'last', '1', 'without max?', ...model)).stdout).toContain(
    `+    return sum(values) / ${SECOND}`,
  )
  expect((await shown()).code).toBe(CODE.replace('len(values)', SECOND))
  expect(readFileSync(join(cwd, 'mean.py'), 'utf8')).toBe(CODE)
})

test('such an edit passes the usual gates, or the first one stays', async () => {
  const { run, model, shown, result } = await reviewed({
    ask: () => ({ answer: 'Yes.', edit: 'Use or.' }),
    edit: ({ ask }) => (ask.includes('Use or') ? edit([FIRST, '(len(values) or']) : edit(['len(values)', FIRST])),
  })
  expect((await run('ask', 'last', '1', 'without max?', ...model)).stdout).toMatch(/No edit: .*syntax/i)
  expect((await shown()).patch).toBe(result.patch)
})

test('a dismissed finding leaves its review, and later ones', async () => {
  const { run, model, shown, result } = await reviewed()
  expect((await run('dismiss', 'last', result.findings[0].id, '--reason', 'Never empty')).status).toBe(0)
  expect(await shown()).toMatchObject({
    verdict: 'APPROVED',
    patch: '',
    set_aside: [{ reason: expect.stringContaining('Never empty') }],
  })
  expect((await run('review', 'mean.py', ...model)).status).toBe(0)
})

test('the hand-off of a small change to a long file holds only the lines around it', async () => {
  const lines = Array.from({ length: 2000 }, (_, line) => `value_${line} = ${line}\n`)
  const { root, write } = repository({ 'long.py': lines.join('') })
  write({ 'long.py': lines.with(999, 'changed = 1\n').join('') })
  const { stdout } = await crosscheck(['review', '--local', '--model', 'none', '--format', 'json'], { cwd: root })
  expect(JSON.parse(stdout).handoff).toMatch(/long\.py:985-1015\n[\s\S]*changed = 1/)
  expect(stdout.length).toBeLessThan(5000)
})

test('watch reviews a commit, passes over a rebase, and says when a later commit mends the finding', async () => {
  const found = report(problem({ title: 'Divides by zero', file: 'mean.py', quote: '/ len(values)' }))
  const server = await scriptedEndpoint(
    passingTheCheck({ review: ({ shared }) => (shared.includes(FIRST) ? report() : found) }),
  )
  onTestFinished(server.close)
  const { root, git, commit } = repository({ 'README.md': 'A shop.\n' })
  git('branch', 'work')
  commit({ 'NEWS.md': 'We are open.\n' })
  git('checkout', '--quiet', 'work')
  const env = { PATH: process.env.PATH, CROSSCHECK_HOME: scratchFolder() }
  const watch = spawn(process.execPath, [COMMAND, 'watch', root, '--endpoint', server.url], { env })
  onTestFinished(() => void watch.kill())
  let printed = ''
  for (const stream of [watch.stdout, watch.stderr]) stream.on('data', (text) => (printed += text))
  const prints = (text) => expect.poll(() => printed, { timeout: 50_000 }).toContain(text)

  await prints(`is sent to ${server.url}`)
  commit({ 'mean.py': CODE }, 'Add the mean')
  await prints('BLOCKER mean.py:2 Divides by zero')
  git('rebase', '--quiet', 'main')
  commit({ 'mean.py': CODE.replace('len(values)', FIRST) }, 'Allow no values')
  await prints('1 finding mended, 0 still open')
  watch.kill('SIGINT')
  expect(await once(watch, 'exit')).toEqual([0, null])
  expect(JSON.parse((await crosscheck(['history', 'list', '--format', 'json'], { env })).stdout)).toHaveLength(2)
})
