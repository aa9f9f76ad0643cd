import { expect, onTestFinished, test } from 'vitest'
import { StatusLine } from '../../../cli/status-line'
import { printable, printableJson } from '../../../cli/terminal'
import { textReport } from '../../../cli/text-report'
import { crosscheck, scratchFolder } from '../../support/command'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { problem, report, reviewText } from '../../support/scripted-model'

const FILES = {
  'ok.py': 'x = 1\n',
  'empty.py': ' \n',
  'image.py': Buffer.from([0x89, 0x50, 0, 0, 1]),
  'latin.py': Buffer.from('name = "café"\n', 'latin1'),
  'cut.gguf': 'GGUF',
}

test.each([
  [['empty.py'], 2, /empty/],
  [['-'], 2, /empty/],
  [['image.py'], 2, /binary/],
  [['latin.py'], 2, /not UTF-8 or UTF-16.*Save it as UTF-8/],
  [['gone.py'], 2, /gone.py does not exist/],
  [['ok.py', '--passes', '0'], 2, /passes/],
  [['ok.py', '--max-time', '0'], 2, /--max-time/],
  [['ok.py', '--domain', 'cobol'], 2, /ios, web/],
  [['ok.py', '--agents', 'nobody'], 2, /no reviewer named "nobody"/],
  [['ok.py', '--frobnicate'], 2, /unknown option/],
  [['ok.py', '--model', 'gone.gguf'], 3, /gone.gguf/],
  [['ok.py', '--model', 'cut.gguf'], 3, /cut.gguf/],
])('review %j exits with %i, a cause and no verdict', async (args, status, cause) => {
  const run = await crosscheck(['review', ...args], { cwd: scratchFolder(FILES) })
  expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(cause) })
  expect(run.stderr).not.toMatch(/^\s+at /m)
})

test.each([
  [['ok.py', '--max-time', '1'], ''],
  [['ok.py', '--request', '-'], '{"maxTime": 1}'],
])('review %j ends incomplete when the model outlasts the limit', async (args, input) => {
  const server = await scriptedEndpoint({ review: () => new Promise(() => {}) })
  onTestFinished(server.close)
  const options = ['--endpoint', server.url, '--trust-model', '--format', 'json']
  const { status, stdout } = await crosscheck(['review', ...args, ...options], { cwd: scratchFolder(FILES), input })
  expect(status).toBe(3)
  expect(JSON.parse(stdout).incomplete).toEqual([expect.stringContaining('time limit of 1 second ')])
})

test('no escape sequence reaches the terminal, and JSON keeps its value', async () => {
  const title = 'Red \u001b[31m \u009b2J \u202e'
  const { result } = await reviewText('x = 1\n', { review: () => report(problem({ title, quote: 'x = 1' })) })
  const text = textReport(result, (_, words) => printable(words))
  expect(text).toContain('BLOCKER Red \\u001b[31m \\u009b2J \\u202e\n  shop.py:1')
  for (const character of ['\u001b', '\u009b', '\u202e']) expect(text + printableJson(result)).not.toContain(character)
  expect(JSON.parse(printableJson(result))).toEqual(result)
})

test('progress breaks between words, and keeps its indent', () => {
  let written = ''
  new StatusLine({ columns: 44, write: (text) => (written += text) }).log(`  ${'problem '.repeat(6)}`)
  expect(written).toBe(`  ${'problem '.repeat(5).trim()}\n  problem\n`)
})

test('a report with a patch says that no file was changed, and how to apply it', async () => {
  const cwd = scratchFolder({ 'a.py': 'def add(item, basket=[]):\n    basket.append(item)\n' })
  const { stdout, stderr } = await crosscheck(['review', 'a.py', '--model', 'none'], { cwd })
  expect(stdout).toMatch(/^Patch$.*Analysers alone · 1 file/ms)
  expect(stderr).toMatch(/No file was changed.*--write\.\n$/)
})
