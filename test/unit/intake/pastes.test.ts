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
