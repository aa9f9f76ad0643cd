import fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffOf } from '../../../renderer/code/diff-lines'
import { hunksOf } from '../../../renderer/code/edit-hunks'
import { answerSoFar } from '../../../renderer/finding/answer-so-far'
import { describeFate } from '../../../renderer/finding/fate'
import { notesIn, rowsOf } from '../../../renderer/findings/rows'
import { applySplices } from '../../../shared/edit'

const SIGNS = { same: ' ', added: '+', removed: '-' }
const drawn = ({ lines }) => lines.map(({ kind, text, before, after }) => `${before ?? after}${SIGNS[kind]}${text}`)

test.each([
  ['a replaced line', 'a\r\nB\r\n', [2], [{ before: 2, text: 'b' }], ['1 a', '2-b', '2+B']],
  ['a removed end', 'a\n', [], [{ before: 2, text: 'b\nc' }], ['1 a', '2-b', '3-c']],
  ['a deleted file', '', [], [{ before: 1, text: 'a' }], ['1-a']],
])('a diff shows %s', (_, text, added, removed, expected) => {
  expect(drawn(diffOf({ text, change: { added, removed } }))).toEqual(expected)
})

test("a fix's hunks, laid over the file, give the revised text", () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 30 })
  const linesOf = (whole) => (whole ? whole.replace(/\n$/, '').split('\n') : [])
  fc.assert(
    fc.property(text, text, fc.nat(30), fc.nat(8), (body, insert, at, length) => {
      const source = `a${body}\nend\n`
      const from = Math.min(at, body.length + 1)
      const splice = { from, to: Math.min(from + length, body.length + 2), insert }
      const [{ lines }] = hunksOf(source, [splice])
      const old = lines.filter(({ before }) => before)
      const kept = lines.filter(({ after }) => after).map(({ text }) => text)
      const laid = linesOf(source).toSpliced(old[0].before - 1, old.length, ...kept)
      expect(laid).toEqual(linesOf(applySplices(source, [splice])))
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('each line is drawn or folded once, and each finding is drawn once, in either layout', () => {
  const line = fc.integer({ min: 1, max: 45 })
  const some = fc.uniqueArray(line, { maxLength: 6 })
  fc.assert(
    fc.property(some, some, some, fc.boolean(), fc.boolean(), (added, gone, places, isSplit, isBare) => {
      const change = { added, removed: gone.map((before) => ({ before, text: 'x\ny' })) }
      const file = { text: 'a\n'.repeat(40), change, shown: isBare ? [{ line: 10, endLine: 20 }] : undefined }
      const { lines } = diffOf(file)
      const findings = places.map((line) => ({
        id: `${line}`,
        file: 'a',
        tier: 'NIT',
        lines: { line, endLine: line + 2 },
      }))
      const rows = rowsOf(file, lines, notesIn('a', lines, findings), { isSplit, opened: [] })
      const covered = rows.flatMap(({ at, left, right, span }) =>
        span ? [...lines.keys()].slice(span.first, span.last + 1) : [...new Set([at, left, right])],
      )
      expect(covered.filter((at) => at !== undefined).sort((a, b) => a - b)).toEqual([...lines.keys()])
      expect(rows.flatMap(({ note }) => note?.finding.id ?? []).sort()).toEqual(places.map(String).sort())
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each([
  ['', ''],
  ['{"ans', ''],
  ['{"answer": 3', ''],
  ['```json\n{"answer": "One\\ntw', 'One\ntw'],
])('the unfinished answer %j reads %j', (answer, expected) => {
  expect(answerSoFar({ calls: { a: { purpose: 'ask', status: 'answering', answer } } })).toBe(expected)
})

test('a downgrade says so, and why', () => {
  const standing = { kind: 'confirmed', verification: { kind: 'downgraded' } }
  const votes = [{ real: false }, { real: true }, { real: false }]
  expect(describeFate({ standing, votes, tier: 'SUGGESTION' })).toBe(
    'Downgraded to a suggestion: 2 of 3 skeptics doubted it.',
  )
})
