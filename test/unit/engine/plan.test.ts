import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { planReview } from '../../../engine/pipeline/plan'
import { CHECKLISTS } from '../../../engine/stages/material/checklists'
import { Domain, ReviewRequest } from '../../../shared/request'
import { scratchFolder } from '../../support/command'
import { reviewText } from '../../support/scripted-model'

const plan = (text, request = {}) => planReview(ReviewRequest.parse({ input: { kind: 'paste', text }, ...request }))
const MEMO = '# Acme\n\nThe founders have grown ARR to $2M with little churn, and they ask for a valuation of $40M.\n'
const PYTHON = 'import os\n\ndef size(path):\n    return os.stat(path).st_size\n'

test.each([
  [PYTHON, 'python', 'python'],
  [
    'import SwiftUI\n\nstruct Row: View {\n  @State var on = false\n  var body: some View { Text("a") }\n}\n',
    'swift',
    'ios',
  ],
  [
    'export function Row({ name }) {\n  const [on, setOn] = useState(false)\n  return <li>{name}</li>\n}\n',
    'javascript',
    'web',
  ],
  ['def backtest(df):\n    returns = df.close.pct_change()\n    return sharpe(returns)\n', 'python', 'trading'],
  ['package main\n\nimport "fmt"\n\nfunc main() {\n\tx := 1\n\tfmt.Println(x)\n}\n', 'go', 'general'],
  [MEMO, 'markdown', 'vc'],
])('routes a paste: %#', async (text, language, domain) => {
  expect((await plan(text)).files).toMatchObject([{ language, domain }])
})

const data = process.env.CROSSCHECK_TEST_DATA
test.skipIf(!data)('routes every domain sample, by its name or as a paste', async () => {
  const folder = join(data, 'eval/domains')
  for (const { file, domain } of JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8'))) {
    const path = join(folder, file)
    expect((await plan('', { input: { kind: 'paths', paths: [path] } })).files[0].domain, file).toBe(domain)
    expect((await plan(readFileSync(path, 'utf8'))).files[0].domain, file).toBe(domain)
  }
})

test.each(Domain.options)('the domain reviewer carries the %s checklist', async (domain) => {
  const { calls } = await reviewText(PYTHON, {}, { domain, agents: ['domain'] })
  for (const item of CHECKLISTS[domain].items) expect(calls[0].prompt.ask).toContain(item)
})

test('chooses reviewers by effort and by what the input holds', async () => {
  const long = `${PYTHON}\nq = "SELECT a FROM b"\n${'x = 1\n'.repeat(200)}`
  const agents = async (text, request) => (await plan(text, request)).agents.join(' ')
  expect(await agents(long, { effort: 'quick' })).toBe('correctness domain')
  expect(await agents(long)).toBe('correctness domain security database')
  expect(await agents(long, { effort: 'deep' })).toBe('correctness domain security database architect pragmatist')
  expect(await agents(MEMO.repeat(30), { effort: 'deep' })).toBe('correctness domain')
  expect(await agents(PYTHON, { agents: ['qa'] })).toBe('qa')
})

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${PYTHON}`)],
  ['UTF-16 LE', Buffer.from(`\uFEFF${PYTHON}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\uFEFF${PYTHON}`, 'utf16le').swap16()],
])('reads a file saved with %s', async (_, bytes) => {
  const path = join(scratchFolder({ 'é.py': bytes }), 'é.py')
  expect((await plan('', { input: { kind: 'paths', paths: [path] } })).files[0].text).toBe(PYTHON)
})

test('one line too long for the context is refused with the numbers, and has no verdict', async () => {
  const { state, result, calls } = await reviewText('x = 1; '.repeat(30_000), {})
  expect(state.ending.failure).toMatchObject({
    code: 'too-long',
    message: expect.stringMatching(/room for [\d,]+ tokens/),
  })
  expect([result, calls]).toEqual([null, []])
})
