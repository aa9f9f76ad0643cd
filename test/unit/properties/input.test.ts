import { applyPatch, createTwoFilesPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { patchOf } from '../../../engine/export/patch'
import { readChatAnswer } from '../../../engine/intake/chat'
import { readDiff } from '../../../engine/intake/diff/read-diff'
import { readNotebook } from '../../../engine/intake/documents/notebook'
import { splicesBetween } from '../../../engine/workspace/splices'
import { decodeText, encodeText } from '../../../platform/text-encoding'
import { splitLines, textOfLines } from '../../../shared/lines'
import { fenced } from '../../../shared/markdown'
import { holds, lineEnd, textOf } from './seeded'

test('text comes back from its bytes, in each encoding', () => {
  const text = fc.string({ unit: 'binary' }).filter((text) => !/^\uFEFF|\0/.test(text))
  holds(
    fc.property(text, fc.constantFrom(null, 'utf-8', 'utf-16le', 'utf-16be'), (text, mark) => {
      expect(decodeText(encodeText(text, mark), 'a')).toEqual({ text, mark })
    }),
  )
})

const LINES = ['', 'a', 'b', '\tc', 'é🍮', '-- x', '++ y', '@@ -1 +1 @@', '```', 'diff --git a b', '\\ z', '- ', '> q']
const lines = fc.array(fc.constantFrom(...LINES), { maxLength: 14 })
const joined = (lines) => lines.map((line) => `${line}\n`).join('')

const DRESSINGS = [
  (diff) => diff,
  (diff) => diff.replaceAll('\n', '\r\n'),
  (diff) => `Here is the change:\n\n${fenced(diff, 'diff')}\n\nIt should work.\n`,
  (diff) => `1. Apply it:\n${fenced(diff, 'diff').replace(/^/gm, '   ')}\n`,
  (diff) => diff.replace(/^(?=.)/gm, '> '),
  (diff) => diff.replace(/^[-+@].*/gm, '\u001b[32m$&\u001b[m'),
  (diff) => diff.replace(/^ $/gm, ''),
]

const change = fc.record({ before: lines, after: lines, context: fc.nat(3) }).map(({ before, after, context }) => {
  const texts = [joined(before), joined(['new', ...after])]
  const diff = createTwoFilesPatch('a/x.py', 'b/x.py', ...texts, undefined, undefined, { context })
  return { before, after: ['new', ...after], diff: diff.replace(/^=+\n/, '') }
})

test('undoing what is read from a diff gives the old file, however the diff was pasted', () =>
  holds(
    fc.asyncProperty(change, fc.constantFrom(...DRESSINGS), async ({ before, after, diff }, dress) => {
      const [{ path, text, change, shown }] = (await readDiff(dress(diff))).files
      const old = [...after, null].flatMap((line, index) => [
        ...change.removed.flatMap((run) => (run.before === index + 1 ? run.text.split('\n') : [])),
        ...(line === null || change.added.includes(index + 1) ? [] : [line]),
      ])
      expect({ path, old }).toEqual({ path: 'x.py', old: before })
      for (const range of shown) expect(textOfLines(text, range)).toBe(textOfLines(joined(after), range))
    }),
  ))

test('a diff that has lost one line of a hunk is refused, unless it still shows every changed line', () =>
  holds(
    fc.asyncProperty(change, fc.nat(), async ({ diff }, at) => {
      const all = splitLines(diff.replaceAll('-- x', 'x').replaceAll('++ y', 'y'))
      const hunkLines = [...all.keys()].filter((index) => index > 2 && !all[index].startsWith('@@'))
      const lost = hunkLines[at % hunkLines.length]
      const read = await readDiff(all.toSpliced(lost, 1).join('')).catch((error) => error)
      if (read instanceof Error) return void expect(read).toMatchObject({ code: 'input' })
      const changedIn = ({ files: [{ text, change }] }) => [
        change.added.map((line) => splitLines(text)[line - 1]),
        change.removed.flatMap((run) => run.text.split('\n')),
      ]
      expect(all[lost][0]).toBe(' ')
      expect(changedIn(read)).toEqual(changedIn(await readDiff(all.join(''))))
    }),
  ))

test("a file's name comes through git's quoting", () => {
  const name = textOf(['a', ' ', 'é', '"', '\\', '\t', ' b/', '-', '🍮']).map((name) => `x${name}y`)
  const octal = (byte) =>
    byte > 126 || byte < 32 || byte === 34 || byte === 92
      ? `\\${byte.toString(8).padStart(3, '0')}`
      : String.fromCharCode(byte)
  const quoted = (path) => (/[^ -~]|["\\]/.test(path) ? `"${[...Buffer.from(path)].map(octal).join('')}"` : path)
  return holds(
    fc.asyncProperty(name, async (name) => {
      const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)]
      const { files } = await readDiff(`diff --git ${a} ${b}\n--- ${a}\n+++ ${b}\n@@ -1 +1 @@\n-a\n+b\n`)
      expect(files).toMatchObject([{ path: name }])
    }),
  )
})

test('the exported patch turns the file into the revised one', () =>
  holds(
    fc.property(lines, lines, lineEnd, fc.boolean(), fc.boolean(), (old, revised, end, oldEnds, newEnds) => {
      const before = ['first', ...old].join(end) + end + (oldEnds ? '' : 'last')
      const after = ['changed', ...revised].join(end) + end + (newEnds ? '' : 'last')
      const edits = [{ file: 'x', splices: splicesBetween(before, after) }]
      const patch = patchOf({ plan: { files: [{ path: 'x', text: before }] }, edits, opened: [] })
      expect(applyPatch(before, patch, { autoConvertLineEndings: false })).toBe(after)
    }),
  ))

test("a chat answer's blocks are found at their lines, whatever fences they hold", () => {
  const body = fc
    .array(fc.constantFrom('x = 1', '', '```', '```js', '~~~', '  # a', '\tb'))
    .map((lines) => ['f()', ...lines, 'g()'].join('\n'))
  const block = fc.record({ language: fc.constantFrom('python', 'swift'), body })
  return holds(
    fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 4 }), lineEnd, async (blocks, end) => {
      const text = blocks
        .map(({ language, body }) => `Then \`\`\`this\`\`\` one:\n${fenced(body, language)}\n`)
        .join('')
      const { files } = await readChatAnswer({ text: text.replaceAll('\n', end) })
      const found = files.flatMap(({ language, shown, text }) =>
        shown.map((range) => ({ language, body: textOfLines(text, range), line: range.line })),
      )
      expect(found.sort((a, b) => a.line - b.line)).toMatchObject(blocks)
    }),
  )
})

test("each line of a notebook's code is at the cell and line that a finding would name", () => {
  const line = fc.constantFrom('x = 1', '', '  y()', '%load_ext a', '!ls \\', 'z = !pwd', 'f?', '%%bash')
  const cell = fc.record({
    type: fc.constantFrom('code', 'markdown'),
    lines: fc.array(line, { maxLength: 5 }),
    isSplit: fc.boolean(),
  })
  holds(
    fc.property(fc.array(cell, { maxLength: 5 }), lineEnd, (some, end) => {
      const all = [...some, { type: 'code', lines: ['done()'] }]
      const cells = all.map(({ type, lines, isSplit }) => ({
        cell_type: type,
        source: isSplit ? splitLines(lines.join(end)) : lines.join(end),
      }))
      const file = readNotebook(JSON.stringify({ cells }), 'a.ipynb')
      const program = file.text.split('\n')
      for (const [index, { type, lines }] of all.entries()) {
        const start = file.cells.find(({ cell }) => cell === index + 1)
        expect(start !== undefined).toBe(type === 'code' && lines.some(Boolean))
        for (const [offset, line] of start ? lines.entries() : []) {
          if (line) expect(program[start.line - 1 + offset]).toContain(line.replace('z = ', '').trim())
        }
      }
      expect(file.text).not.toMatch(/^\s*[%!]/m)
    }),
  )
})
