import { afterAll, beforeEach, expect, test, vi } from 'vitest'
import { createAnalysers } from '../../../engine/analysers/analysers'
import { joinRepeats } from '../../../engine/stages/reduce/repeats'
import { crosscheck, scratchFolder } from '../../support/command'
import { edit, report, reviewText, vote } from '../../support/scripted-model'

const analysers = createAnalysers()
afterAll(() => analysers.dispose())
beforeEach(() => {
  vi.stubEnv('CROSSCHECK_HOME', scratchFolder())
})

const EVALS = 'def a(x):\n    return eval(x)\n\n\ndef b(y):\n    return eval(y)\n'
const withNoModel = async (input, ...flags) =>
  (await crosscheck(['review', '-', '--model', 'none', ...flags], { input })).stdout

test('every report names every place', async () => {
  const cwd = scratchFolder({ 'a.py': EVALS })
  const as = async (format) =>
    (await crosscheck(['review', 'a.py', '--model', 'none', '--format', format], { cwd })).stdout
  expect(JSON.parse(await as('json')).findings).toMatchObject([{ line: 2, other_places: [{ file: 'a.py', line: 6 }] }])
  expect(await as('text')).toContain('Also at a.py:6')
  expect(await as('markdown')).toContain('Also at a.py:6')
  expect(JSON.parse(await as('sarif')).runs[0].results).toMatchObject([
    { relatedLocations: [{ physicalLocation: { region: { startLine: 6 } } }] },
  ])
})

test('in a change, only places on changed lines count', async () => {
  const diff = '--- a/a.py\n+++ b/a.py\n@@ -1,1 +1,3 @@\n+eval(a)\n eval(b)\n+eval(c)\n'
  const { findings } = JSON.parse(await withNoModel(diff, '--format', 'json'))
  expect(findings).toMatchObject([{ line: 1, other_places: [{ line: 3 }] }])
})

test("a rule's own fix mends every place", async () => {
  const text = 'def f(a, b):\n    if a is "x":\n        return 1\n    return b is "y"\n'
  const { result } = await reviewText(text, { review: () => report() }, { passes: 1 }, { analysers })
  expect(result).toMatchObject({ code: text.replaceAll(' is ', ' == '), findings: [{ fixed: true }] })
})

test.each([
  [[['eval(x)', 'int(x)']], false],
  [
    [
      ['eval(x)', 'int(x)'],
      ['eval(y)', 'int(y)'],
    ],
    true,
  ],
])("a model's edit %j counts as a fix: %s", async (pairs, fixed) => {
  const asked = []
  const verify = ({ ask }) => {
    asked.push(ask)
    return vote(true)
  }
  const script = { review: () => report(), vote: verify, edit: () => edit(...pairs) }
  const { result } = await reviewText(EVALS, script, { passes: 1 }, { analysers })
  expect(result.findings).toMatchObject([{ fixed }])
  expect(asked[0]).toContain('also matches at line 6')
})

test('places that differ in weight, or that no one skeptic sees, stay apart', () => {
  const at = (line, more = {}) => [
    {
      id: line,
      file: 'a.py',
      tier: 'BLOCKER',
      lines: { line, endLine: line },
      rule: { id: 'r', certain: false },
      ...more,
    },
  ]
  const pieces = [1, 51].map((line) => [{ path: 'a.py', ranges: [{ line, endLine: line + 49 }] }])
  const groups = [at(1), at(2, { tier: 'NIT' }), at(3, { rule: { id: 'r', certain: true } }), at(4), at(60)]
  expect(joinRepeats(groups, pieces).map((group) => group.map(({ id }) => id))).toEqual([[1, 4], [2], [3], [60]])
})

test("a rule's nit does not stop a reviewer from raising the same place", async () => {
  const asked = []
  const review = ({ ask }) => {
    asked.push(ask)
    return report()
  }
  await reviewText('import os\ndef run(c):\n    os.system(c)\n    eval(c)\n', { review }, { passes: 1 }, { analysers })
  expect(asked[0]).toContain('runs text as code')
  expect(asked[0]).not.toContain('Shell command')
})
