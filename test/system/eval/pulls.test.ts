import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serveRelay } from '../../../bench/eval/relay'
import { scratchFolder } from '../../support/command'
import { temporaryRepository } from '../../support/repository'
import { loopbackEndpoint, scriptedEndpoint, sendReply } from '../../support/scripted-endpoint'
import { problem, report, vote } from '../../support/scripted-model'

const ROOT = join(import.meta.dirname, '../../..')
const LABEL = 'The divisor may be zero.'

function benchmark() {
  const { root, git, commit, remove } = temporaryRepository({ 'a.py': 'x = 1\n' })
  onTestFinished(remove)
  commit({ 'a.py': 'x = 1\nmean = total / n\nname = user.first\nlast = rows[9]\n' })
  const [source_commit, target_commit] = git('rev-parse', 'HEAD~', 'HEAD').split('\n')
  const comments = [LABEL, 'Name it.', 'Test it.'].map((note) => ({ note, path: 'a.py', from_line: 2, to_line: 2 }))
  const pull = { githubPrUrl: 'https://github.com/shop/cart/pull/7', source_commit, target_commit, comments }
  const cwd = scratchFolder({ 'data/positive_samples.json': JSON.stringify([pull]), 'copies/shop/.keep': '' })
  symlinkSync(root, join(cwd, 'copies/shop/cart'))
  const env = { ...process.env, CROSSCHECK_HOME: scratchFolder() }
  const command = [
    '--prefix',
    ROOT,
    'run',
    '-s',
    'eval',
    '--',
    'pulls',
    'data',
    '--out',
    'out',
    '--repositories',
    'copies',
  ]
  return (...flags) =>
    new Promise((resolve) =>
      execFile('npm', [...command, ...flags], { cwd, env }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      ),
    )
}

test('both sides review a pull request unaware of its labels, and a blind judge scores them', {
  timeout: 240_000,
}, async () => {
  const [zero, none, wrong] = [
    ['total / n', 'Divides by zero'],
    ['user.first', 'Nobody is signed in'],
    ['rows[9]', 'Mistaken'],
  ].map(([quote, title]) => problem({ quote, title }))
  const model = await scriptedEndpoint({
    review: ({ agent }) =>
      agent === 'only' ? report(zero, { ...zero, title: 'Divides by nought' }, wrong) : report(zero, none, wrong),
    vote: ({ ask }) => vote(!ask.includes('Mistaken')),
  })
  const judge = await loopbackEndpoint((response, { body }) => {
    const titles = body.messages[1].content.match(/(?<=^## Finding .*\n)\w+/gm)
    const rulings = titles.map((title, index) => [
      `finding_${index + 1}`,
      {
        reason: '',
        holds: title !== 'Mistaken',
        serious: true,
        problem: titles.indexOf(title) + 1,
        comment: Number(title === 'Divides'),
      },
    ])
    sendReply(response, JSON.stringify(Object.fromEntries(rulings)))
  })
  onTestFinished(() => Promise.all([model.close(), judge.close()]))
  const measure = benchmark()
  const flags = ['--endpoint', model.url, '--trust-model', '--judge', judge.url]

  const { stdout, stderr } = await measure(...flags, '--json')
  expect(JSON.parse(stdout).sides, stderr).toMatchObject([
    {
      side: 'crosscheck',
      findings: 2,
      conversations: 11,
      quality: {
        matched: 1,
        precision: 0.5,
        recall: 1 / 3,
        f1: 0.4,
        serious_found: 2,
        serious_known: 2,
        false_findings: 0,
        repeats: 0,
      },
    },
    {
      side: 'one-agent',
      findings: 3,
      conversations: 1,
      calls: 1,
      prompt_tokens: 100,
      quality: { matched: 1, precision: 1 / 3, serious_found: 1, false_findings: 1, repeats: 1 },
    },
  ])
  expect(JSON.stringify(model.requests)).not.toContain(LABEL)
  expect(JSON.stringify(judge.requests)).toContain(LABEL)
  expect(JSON.stringify(judge.requests)).not.toMatch(/one-agent|correctness|BLOCKER/)

  const asked = model.requests.length + judge.requests.length
  expect((await measure(...flags)).stdout).toMatch(/^F1 +40\.0 +33\.3$/m)
  expect(model.requests.length + judge.requests.length).toBe(asked)
  expect(await measure(...flags, '--effort', 'deep')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('other settings'),
  })
  expect((await measure(...flags, '--only', 'cart-8')).stderr).toContain('has no cart-8. It has cart-7.')
})

test('the relay queues requests as files, abridges what they share, and answers each from its own file', async () => {
  const folder = scratchFolder()
  const relay = await serveRelay(folder)
  onTestFinished(relay.close)
  const post = (body) => fetch(`${relay.url}/v1/chat/completions`, { method: 'POST', body })
  const ask = async (question) => {
    const content = `${'code\n'.repeat(20)}# Your job\nSay:\n${question}`
    return (await (await post(JSON.stringify({ messages: [{ role: 'user', content }] }))).json()).choices[0].message
      .content
  }
  const queued = (name) => vi.waitFor(() => readFileSync(join(folder, `${name}.request.txt`), 'utf8'), 10_000)

  const first = ask('one')
  expect(await queued('0001-chat')).toContain('code\n')
  const second = ask('two')
  expect(await queued('0002-chat')).toBe(
    '[The first 21 lines are those of request 0001-chat.]\n# Your job\nSay:\ntwo\n',
  )
  writeFileSync(join(folder, '0002-chat.answer.txt'), '2')
  expect(await second).toBe('2')
  writeFileSync(join(folder, '0001-chat.answer.txt'), '1')
  expect(await first).toBe('1')

  expect((await post('{')).status).toBe(400)
  expect(readdirSync(folder)).toHaveLength(6)
  await expect(serveRelay(folder)).rejects.toThrow('is not empty')
})
