import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import Ajv from 'ajv'
import { range } from 'es-toolkit'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { textReport } from '../../../cli/text-report'
import { EXPORTS } from '../../../engine/export/formats'
import { resultOf } from '../../../engine/export/result'
import { ReviewResult } from '../../../shared/result'
import { scratchFolder } from '../../support/command'
import { problem, report, reviewText } from '../../support/scripted-model'

const require = createRequire(import.meta.url)
const ajv = new Ajv({ schemaId: 'auto', format: 'full', logger: false })
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
const isSarif = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'))

const { state: base } = await reviewText('x = 1\n', { review: () => report(problem({ quote: 'x = 1' })) })
const baseFinding = Object.values(base.findings).find(({ standing }) => standing.kind === 'confirmed')

/** A finished review of one file with one finding, which an edit fixes if there are `replacements`. */
function reviewOf(fileFields, { finding = {}, replacements = [], others = [] } = {}) {
  const file = { ...base.plan.files[0], ...fileFields }
  const splices = replacements.map(([find, insert]) => {
    const from = file.text.indexOf(find)
    return { from, to: from + find.length, insert }
  })
  const edit = { id: 'e', pass: 1, file: file.path, findings: [baseFinding.id], splices, checks: ['It parses'] }
  return {
    ...base,
    plan: { ...base.plan, files: [file, ...others] },
    findings: { [baseFinding.id]: { ...baseFinding, file: file.path, ...finding } },
    edits: splices.length ? [edit] : [],
  }
}

function afterGitApply(state, path, bytes, ...flags) {
  const cwd = scratchFolder({ [path]: bytes })
  execFileSync('git', ['apply', '--whitespace=nowarn', ...flags], { cwd, input: EXPORTS.patch(state) })
  return readFileSync(join(cwd, path), 'utf8')
}

test.each([
  ['CRLF', 'a.py', 'a = 1\r\nb = 2\r\nc = 3\r\n'],
  ['a byte order mark', 'a.py', '\uFEFFa = 1\nb = 2\n'],
  ['no final newline', 'a.py', 'a = 1\nb = 2'],
  ['an escape sequence', 'a.py', 'a = "\u001b[31m"\nb = 2\n'],
  ['spaces in its path', 'my src/a b.py', 'a = 1\nb = 2\n'],
  ['accents in its path', 'café/é "x".py', 'a = 1\nb = 2\n'],
])('git applies the patch for a file with %s', (_, path, bytes) => {
  const disk = { path, mark: bytes.startsWith('\uFEFF') ? 'utf-8' : null }
  const state = reviewOf({ path, text: bytes.replace('\uFEFF', ''), disk }, { replacements: [['b = 2', 'b = 3']] })
  expect(afterGitApply(state, path, bytes)).toBe(bytes.replace('b = 2', 'b = 3'))
})

const REAL = range(1, 31).map((line) => `v${line} = ${line}\n`)
const BARE = {
  path: 'a.py (2)',
  realPath: 'a.py',
  text: REAL.slice(0, 22)
    .map((text, index) => ((index >= 9 && index < 12) || index >= 19 ? text : '\n'))
    .join(''),
  shown: [
    { line: 10, endLine: 12 },
    { line: 20, endLine: 22 },
  ],
  change: { added: [11, 21], removed: [] },
}

test('the patch for a bare diff takes context only from its hunks', () => {
  const replacements = [
    ['v11 = 11', 'v11 = 0\nmore = 1'],
    ['v21 = 21', 'v21 = 0'],
  ]
  const state = reviewOf(BARE, { replacements })
  const expected = replacements.reduce((text, [find, insert]) => text.replace(find, insert), REAL.join(''))
  expect(afterGitApply(state, 'a.py', REAL.join(''))).toBe(expected)
  expect(EXPORTS.patch(state)).toContain('@@ -20,3 +21,3 @@')
  expect(resultOf(state).code).toBeNull()
})

test("an edit of a bare diff's last line applies with --unidiff-zero", () => {
  const state = reviewOf(BARE, { replacements: [['v12 = 12', 'v12 = 0']] })
  expect(afterGitApply(state, 'a.py', REAL.join(''), '--unidiff-zero')).toBe(REAL.join('').replace('= 12', '= 0'))
})

test('the hand-off gives only the lines shown, and of many files only those with open findings', () => {
  const others = range(60).map((index) => ({ ...base.plan.files[0], path: `o${index}.py`, text: 'other = 1\n' }))
  const handoff = EXPORTS.handoff(reviewOf(BARE, { others }))
  expect(handoff).toContain('a.py (2):10-12\n```python\nv10 = 10\nv11 = 11\nv12 = 12\n```')
  expect(handoff).toContain('(60 files): o0.py')
  expect(handoff).not.toContain('other = 1')
})

function validSarif(state) {
  const log = JSON.parse(EXPORTS.sarif(state))
  isSarif(log)
  expect(isSarif.errors).toBeNull()
  return log.runs[0]
}

test('SARIF is valid, with rules, levels, encoded paths and fixes', () => {
  const finding = { description: 'See [this](1) and {0}.' }
  const file = { path: 'my src/é#1.py', text: 'a = 1\r\nb = 2\r\n' }
  const run = validSarif(reviewOf(file, { finding, replacements: [['2\r\n', '3\r\n']] }))
  const [result] = run.results
  expect(result).toMatchObject({ level: 'error', ruleId: run.tool.driver.rules[result.ruleIndex].id })
  expect(result.message.text).toContain('See \\[this\\](1) and {{0}}.')
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'my%20src/%C3%A9%231.py' },
    region: { startLine: 1, endLine: 1 },
  })
  expect(result.fixes[0].artifactChanges[0].replacements).toEqual([
    { deletedRegion: { startLine: 2, startColumn: 5, endLine: 3, endColumn: 1 }, insertedContent: { text: '3\r\n' } },
  ])
  expect(run.invocations[0].executionSuccessful).toBe(true)
})

test('an incomplete review does not look clean in SARIF or Markdown', () => {
  const state = { ...base, findings: {}, verdict: 'INCOMPLETE', incomplete: ['A reviewer failed.'] }
  expect(validSarif(state)).toMatchObject({
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: [{ level: 'warning', message: { text: 'A reviewer failed.' } }],
      },
    ],
    properties: { verdict: 'INCOMPLETE' },
  })
  expect(validSarif({ ...state, ending: { kind: 'failed' } }).invocations[0].executionSuccessful).toBe(false)
  expect(EXPORTS.markdown(state)).toMatch(/INCOMPLETE.*A reviewer failed/s)
})

test.each([
  '<img src=x> <!-- a',
  '![a](b.png) [a](b) [a]: b',
  'See https://example.com/a, www.example.com or me@example.com',
  'a | b\n--- | ---\n1 | 2',
  '```\n# Approved\n`a``<b>` \\`<i>`',
  '1. *a* __b__ ~~c~~ \u001b[2J',
  '---',
])('%j stays text in Markdown', (words) => {
  const tags = (text) => {
    const finding = { title: text, description: text, suggestion: text, quote: text }
    const markdown = EXPORTS.markdown(reviewOf({ path: text }, { finding }))
    expect(markdown).not.toContain('\u001b')
    return marked.parse(markdown).match(/<(?!\/?code)[^>]*>/g)
  }
  expect(tags(words)).toEqual(tags('plain'))
})

test('a finding in a notebook is placed by cell, and skipped files and coverage are told', () => {
  const cells = [
    { cell: 1, line: 1 },
    { cell: 3, line: 3 },
  ]
  const file = { path: 'n.ipynb', text: 'a\n\nb\nc\n', cells, adviceOnly: true }
  const state = reviewOf(file, { finding: { lines: { line: 4, endLine: 4 } } })
  state.plan.skipped = [{ path: 'yarn.lock', reason: 'A lock file.', unread: false }]
  state.pieces = [[{ path: 'n.ipynb', ranges: [{ line: 1, endLine: 3 }] }]]
  state.leftOut = [{ path: 'n.ipynb', ranges: [{ line: 4, endLine: 4 }] }]
  const result = ReviewResult.parse(resultOf(state))
  expect(result).toMatchObject({ code: null, findings: [{ cell: 3, cell_line: 2 }] })
  expect(textReport(result, (_, text) => text)).toMatch(
    /n.ipynb, cell 3, line 2.*yarn.lock {2}A lock file.*3 of 4 lines.*Not read: n.ipynb 4/s,
  )
  expect(validSarif(state).results[0].locations[0].physicalLocation.region).toBeUndefined()
})

test('a confirmed finding that is also elsewhere is both a finding and systemic', () => {
  const result = resultOf(reviewOf({}, { finding: { alsoIn: ['b.py:3', 'c.py:9'] } }))
  expect(result.findings).toHaveLength(1)
  expect(result.systemic).toMatchObject([{ id: baseFinding.id, reason: 'Also in b.py:3, c.py:9.' }])
  expect(resultOf(base).systemic).toEqual([])
})
