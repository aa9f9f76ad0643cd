import { expect, test } from 'vitest'
import { MAX_DIFF_BYTES, MAX_FILE_BYTES } from '../../../shared/limits'
import { planFiles, planPaste, refusal } from '../../support/intake'

const fence = (label, code) => `\`\`\`${label}\n${code}\n\`\`\`\n`
const CHAT = `Here is the fix:\n\n${fence('py', 'def f(a):\n    return a')}\nAnd the page:\n\n${fence('js', 'f(1)')}\nThen:\n${fence('python', 'f(2)')}It prints:\n${fence('text', '2')}`
const change = (path, line = 'x = 2') => `--- a/${path}\n+++ b/${path}\n@@ -7 +7 @@\n-x = 1\n+${line}\n`
const MEMO = `# Rollout\n\n${'We plan to move the service in the spring, once the team has agreed.\n'.repeat(4)}\n`

test.each(['\n', '\r\n'])('a chat answer is one file a language, with lines as submitted: %j', async (end) => {
  const text = CHAT.replaceAll('\n', end)
  expect((await planPaste(text)).files).toMatchObject([
    {
      path: 'paste.py',
      text,
      domain: 'python',
      shown: [
        { line: 4, endLine: 5 },
        { line: 16, endLine: 16 },
      ],
    },
    { path: 'paste.js', text, domain: 'web', shown: [{ line: 11, endLine: 11 }] },
  ])
})

test('a fence may sit in a list, or be left open', async () => {
  const { files } = await planPaste('1. Add this:\n   ```swift\n   let a = b!\n   print(a)')
  expect(files).toMatchObject([{ language: 'swift', shown: [{ line: 3, endLine: 4 }] }])
})

test.each([
  ['a document', `${MEMO}${fence('python', 'x = 1')}`, 'markdown'],
  ['a document that shows a diff', `${MEMO}${fence('diff', change('a.py'))}`, 'markdown'],
  [
    'a docstring',
    `import os\n\ndef f():\n    """Use:\n${fence('python', 'f()')}    """\n    return os.sep\n`,
    'python',
  ],
  [
    'an indented fragment',
    '        for row in self.rows:\n            if row is None:\n                continue\n',
    'python',
  ],
  ['a shebang', '#!/usr/bin/env -S python3.12 -u\nmain()\n', 'python'],
])('%s is reviewed as it stands', async (_, text, language) => {
  const { files } = await planPaste(text)
  expect(files).toMatchObject([{ text, language }])
  expect([files[0].shown, files[0].whole]).toEqual([undefined, undefined])
})

test('a saved chat answer with a diff is a change, and a README with the same text is not', async () => {
  const text = `Try this:\n\n${fence('diff', change('a.py'))}`
  expect((await planFiles({ 'answer.md': text })).files).toMatchObject([{ path: 'a.py', change: { added: [7] } }])
  expect((await planFiles({ 'README.md': text })).files).toMatchObject([{ path: 'README.md', whole: true }])
})

test('the skip rules and languages apply to a diff', async () => {
  const plan = await planPaste(['a.swift', 'yarn.lock', '.env', 'vendor/b.go'].map((path) => change(path)).join(''))
  expect(plan.files).toMatchObject([{ path: 'a.swift', language: 'swift', domain: 'ios' }, { path: '.env' }])
  expect(plan.skipped.map(({ reason }) => reason)).toEqual(['lock file', 'vendored code'])
})

test('two patches to one file stay apart', async () => {
  const { files } = await planFiles({ '1.patch': change('a.py'), '2.patch': change('a.py', 'x = 3') })
  expect(files).toMatchObject([{ path: 'a.py' }, { path: 'a.py (2)', realPath: 'a.py', language: 'python' }])
})

test('a paste may be larger as a diff than as a file', async () => {
  const line = `x = "${'a'.repeat(MAX_FILE_BYTES / 2)}"`
  await expect(planPaste(line.repeat(3))).rejects.toMatchObject(refusal(/limit of 2 MiB/))
  expect((await planPaste(['a.py', 'b.py', 'c.py'].map((path) => change(path, line)).join(''))).files).toHaveLength(3)
  await expect(planPaste(change('a.py', 'a'.repeat(MAX_DIFF_BYTES)))).rejects.toMatchObject(refusal(/limit of 20 MiB/))
})

test.each([
  ['python', 'import numpy as np\n\nsource = "a.csv"\nrows = np.loadtxt(source)\nprint(eval(input()))\n'],
  ['javascript', 'export function last(xs) {\n  return xs[xs.length]\n}\n'],
  ['typescript', 'export function last(xs: number[]) {\n  return xs[xs.length]\n}\n'],
  ['tsx', 'export const Hi = ({ name }: Props) => {\n  return <b>{name}</b>\n}\n'],
  ['kotlin', 'fun twice(n: Int): Int {\n    val sum = n + n\n    return sum\n}\n'],
  ['c#', 'public class Cart\n{\n    public int Count { get; set; }\n}\n'],
  ['ruby', 'def names(users)\n  users.map { |user| user.name }\nend\n'],
  ['php', '$rows = $db->query($sql);\necho $rows[0];\n'],
  ['yaml', 'services:\n  web:\n    image: nginx\n    restart: always\n'],
  ['html', '<div class="card">\n  <a href="/">Home</a>\n</div>\n'],
  ['json', '{"a": [1, 2]}'],
  ['markdown', 'We plan to move the service in the spring, once the team has agreed.\n'],
])('a few lines of %s are known for it', async (language, text) => {
  expect((await planPaste(text)).files).toMatchObject([{ language }])
})

test('a chosen language stands in for a guess and for a name', async () => {
  expect((await planPaste('x = 1\n', undefined, { language: 'RB' })).files).toMatchObject([
    { path: 'paste.rb', language: 'ruby' },
  ])
  expect((await planPaste('x = 1\n', 'a.py', { language: 'ruby' })).files).toMatchObject([{ language: 'ruby' }])
  const { files } = await planPaste(change('a.py') + change('Buildfile2'), undefined, { language: 'ruby' })
  expect(files.map(({ language }) => language)).toEqual(['python', 'ruby'])
  await expect(planPaste('x = 1\n', undefined, { language: 'pyton' })).rejects.toThrow(/"pyton" is not a known/)
})

const TRIMMED = '--- a/a.py\n+++ b/a.py\n@@ -1,5 +1,5 @@\n def f():\n-    x = 1\n+    x = 2\n     return x'

test.each([
  ['nothing', TRIMMED],
  ['a prompt', `${TRIMMED}\nme@mac shop % `],
  ['a closing fence', `Try:\n${fence('diff', TRIMMED)}- It is safe.\n`],
  ['its blank lines and an indented prompt', `${TRIMMED}\n\n\n ~/shop  main `],
  ['its blank lines and a login prompt', `${TRIMMED}\n\n\n-bash-3.2$ `],
])('a diff may end in %s', async (_, text) => {
  expect(await planPaste(text)).toMatchObject({ files: [{ path: 'a.py', change: { added: [2] } }], skipped: [] })
})

test.each([
  ['more is missing than context', TRIMMED.replace('-1,5 +1,5', '-1,7 +1,7')],
  ['a changed line is missing', TRIMMED.replace('+1,5', '+1,6')],
  ['a wrapped line hides a change', `${TRIMMED}\nwrapped\n-y\n+z\n`],
  ['a change follows uncounted context', `${TRIMMED}\n\n\n more\n+z\n`],
])('a diff is refused if %s', async (_, text) => {
  await expect(planPaste(text)).rejects.toMatchObject(refusal(/cut off/))
})

test('every block of a chat answer is reviewed or listed', async () => {
  const blocks = [
    fence('diff', change('a.py')),
    fence('diff', '@@ -1,9 +1,9 @@\n-a\n+b'),
    fence('diff', '--- a/b.py\n+++ b/b.py\n@@ ... @@\ndef g():\n-    old()\n+    new()'),
    fence('python', 'f(2)'),
    fence('text', '2'),
  ]
  const text = blocks.join('Then:\n')
  for (const plan of [await planPaste(text), await planFiles({ 'answer.txt': text })]) {
    expect(plan.files).toMatchObject([
      { language: 'python', shown: [{ line: 26, endLine: 26 }] },
      { path: 'a.py', change: { added: [7] } },
      { path: 'b.py', change: { removed: [{ text: '    old()' }] } },
    ])
    expect(plan.skipped).toMatchObject([
      { path: 'the diff at line 11', reason: expect.stringMatching(/at line 11/), unread: true },
      { path: 'the block at line 30', unread: false },
    ])
  }
})

test('fences within a hunk belong to the diff', async () => {
  const diff = '--- a/a.md\n+++ b/a.md\n@@ -1,3 +1,3 @@\n ```py\n-f(1)\n+f(2)\n ```'
  for (const text of [diff, `Try:\n${fence('diff', diff)}`]) {
    expect(await planPaste(text)).toMatchObject({ files: [{ path: 'a.md', change: { added: [2] } }], skipped: [] })
  }
})

test('a title does not make a chat answer a document', async () => {
  const text = `${MEMO}${fence('python', 'x = 1')}\nLet me know if you need more.`
  expect((await planPaste(text)).files).toMatchObject([{ language: 'python', shown: [{ line: 9, endLine: 9 }] }])
})

test.each([
  ['src/cart.py\n', /run: crosscheck review src\/cart\.py$/],
  ['/Users/me/My\\ Shop/cart.py ', /run: crosscheck review '\/Users\/me\/My Shop\/cart\.py'$/],
  ['file:///tmp/a%20b.py', /run: crosscheck review '\/tmp\/a b\.py'$/],
  ['a.py\nlib/b.ts\n', /run: crosscheck review a\.py lib\/b\.ts$/],
  ['https://example.com/shop/shop/pull/12/files', /crosscheck review --pr 12$/],
  ['https://example.com/cart.py', /web address, not code/],
])('%j is not code', async (text, message) => {
  await expect(planPaste(text)).rejects.toMatchObject(refusal(message))
})

test.each(['// a/b', '/usr/bin/find . -delete', './deploy.sh prod', 'total / count', 'os.remove(path)'])(
  '%j is no path',
  async (text) => expect((await planPaste(text)).files).toMatchObject([{ text }]),
)

test.each([
  ['lines that a terminal has padded', (text) => text.replaceAll('\n', '  \n')],
  ['CR line ends', (text) => text.replaceAll('\n', '\r')],
  ['CRLF line ends', (text) => text.replaceAll('\n', '\r\n')],
])('a diff keeps its name and lines with %s', async (_, vary) => {
  const diff = `diff --git a/a.py b/a.py\nindex 1234567..89abcde 100644\n${change('a.py')}`
  for (const text of [diff, `Try:\n${fence('diff', diff.trim())}`]) {
    expect(await planPaste(vary(text))).toMatchObject({
      files: [{ path: 'a.py', change: { added: [7] } }],
      skipped: [],
    })
  }
})

test('a diff in a list ends at a fence that is less indented', async () => {
  const listed = `1. Try:\n${`\`\`\`diff\n${change('a.py')}`.replace(/^(?=.)/gm, '   ')}\`\`\`\n${fence('js', 'f(1)')}`
  expect((await planPaste(listed)).files).toMatchObject([{ path: 'paste.js' }, { path: 'a.py' }])
})
