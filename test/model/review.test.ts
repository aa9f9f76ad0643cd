import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { ModelLibrary } from '../../models/library/library'
import { ReviewResult } from '../../shared/result'
import { COMMAND, crosscheck } from '../support/command'
import { kindOf, problem, report, reviewWith, scriptedModel, vote } from '../support/scripted-model'
import { homeWithStarter } from './support'

test('the command prints a whole result from real inference, and its progress apart', async () => {
  const args = [
    'review',
    'examples/orders.py',
    '--model',
    'starter',
    '--format',
    'json',
    '--effort',
    'quick',
    '--no-revise',
  ]
  const { stdout, stderr, status } = await crosscheck(args, { env: { CROSSCHECK_HOME: await homeWithStarter() } })
  const result = ReviewResult.parse(JSON.parse(stdout))
  expect(result).toMatchObject({ verdict: 'CHANGES REQUESTED', fitness: { kind: 'unfit' }, confidence: 'low' })
  expect(status).toBe(1)
  expect(result.code).toBe(readFileSync('examples/orders.py', 'utf8'))
  expect(Object.keys(result.summary)).toEqual(['correctness', 'domain'])
  expect(result.usage.output_tokens).toBeGreaterThan(0)
  expect(result.usage.cached_tokens).toBeGreaterThan(0)
  expect(stderr).toContain('Pass 1: review')
})

test('handed a finding, the starter votes on it and attempts an edit', async ({ onTestFinished }) => {
  vi.stubEnv('CROSSCHECK_HOME', await homeWithStarter())
  onTestFinished(() => vi.unstubAllEnvs())
  const library = new ModelLibrary('a test')
  onTestFinished(() => library.dispose())
  const { model: starter } = await library.acquire('starter', { signal: new AbortController().signal, onProgress() {} })
  const planted = problem({ quote: 'return n / 3', title: 'Divides by three', failure: 'half(6) gives 2, not 3.' })
  const script = scriptedModel({ review: () => report(planted), vote: () => vote(true) })

  /** A review in which the starter answers these kinds of question, and the script the rest. */
  const reviewBy = (...kinds) =>
    reviewWith(
      {
        ...script,
        profile: starter.profile,
        generate: (call, options) => (kinds.includes(kindOf(call.schema)) ? starter : script).generate(call, options),
      },
      {
        input: { kind: 'paste', name: 'half.py', text: 'def half(n):\n    return n / 3\n' },
        passes: 1,
        agents: ['correctness'],
      },
    )

  const voted = (await reviewBy('vote')).result
  expect([...voted.findings, ...voted.dropped][0].votes.length).toBeGreaterThan(0)

  const { state, events } = await reviewBy('edit', 'judge')
  expect(Object.values(state.calls).find(({ purpose }) => purpose === 'revise').answer).toContain('"replacements"')
  expect(events.filter(({ type }) => type === 'edit-accepted' || type === 'edit-rejected')).not.toEqual([])
})

test('Ctrl-C, also when npm passes it on again, stops the model and still prints a result', async () => {
  const args = ['review', 'examples/orders.py', '--model', 'starter', '--trust-model', '--format', 'json']
  const env = { ...process.env, CROSSCHECK_HOME: await homeWithStarter() }
  const child = spawn(process.execPath, [COMMAND, ...args], { env })
  child.stderr.on('data', (chunk) => {
    if (!String(chunk).includes('Pass 1: review')) return
    child.kill('SIGINT')
    setTimeout(() => child.kill('SIGINT'), 5)
  })
  const [stdout] = await Promise.all([text(child.stdout), once(child, 'close')])
  expect(JSON.parse(stdout).incomplete).toContain('The review was stopped.')
})
