import { expect, test } from 'vitest'
import { checkAnalysis } from '../../../engine/analysers/gates'
import { checkText } from '../../../engine/stages/revise/text-gates'
import { lineOffsets, linesAt } from '../../../shared/lines'
import { analyserForTests } from '../../support/analysers'

const analyse = analyserForTests()

test.each([
  ['a.js', '/* eslint-disable */\neval(a)\neval(b)', []],
  ['a.js', 'eval(a)\n/* eslint-disable no-eval */\neval(b)\n/* eslint-enable no-eval */\neval(c)', [1, 5]],
  ['a.js', '/* eslint-disable */\neval(a)\n/* eslint-enable no-console */\neval(b)', []],
  ['a.js', 'eval(a) // eslint-disable-line\r\neval(b)', [2]],
  ['a.js', '// eslint-disable-next-line no-console, no-eval -- a sandbox\neval(a)\neval(b)', [3]],
  ['a.js', '// eslint-disable-next-line no-console -- not no-eval\neval(a)', [2]],
  ['a.js', 'f("// eslint-disable")\neval(a)', [2]],
  ['a.js', '// biome-ignore lint/security/noGlobalEval: a sandbox\neval(a)', []],
  ['a.js', '// biome-ignore format: aligned\neval(a)', [2]],
  ['a.js', '// eslint-disable-next-line no-new-func\nnew Function(a)', []],
  ['a.js', '/* eslint-disable */\nf(', [2]],
  [
    'a.jsx',
    'function A({ a }) {\n useEffect(() => {\n f(a)\n // eslint-disable-next-line react-hooks/exhaustive-deps\n }, [])\n}\nimport { useEffect } from "react"',
    [],
  ],
  ['a.py', 'eval(a)  # nosec\neval(b)  # nosec B307 trusted\neval(c)  # nosec B608\neval(d)  # noqa: S307', [3]],
  ['a.py', 'eval(a + "# nosec")', [1]],
  ['a.py', 'assert (a, "no")  # nosec', [1]],
  ['a.py', 'async def f(): pass\nf()  # noqa\nf()  # noqa: E501', [3]],
  ['a.py', 'eval(a)  # pylint: disable=eval-used\neval(b)', [2]],
  [
    'a.swift',
    '// swiftlint:disable:next force_try\nlet a = try! Data(contentsOf: url)\nlet b = try! Data(contentsOf: url)',
    [3],
  ],
  ['a.swift', 'let a = try! Data(contentsOf: url) // swiftlint:disable:this line_length', [1]],
  ['a.swift', 'let a = try! Data(contentsOf: url)\n// swiftlint:disable:previous force_try', []],
  [
    'a.swift',
    '// swiftlint:disable all\nlet a = try! Data(contentsOf: url)\n// swiftlint:enable all\nlet b = try! Data(contentsOf: url)',
    [4],
  ],
])('in %s, %j leaves matches on lines %j', async (path, text, lines) => {
  const { matches } = await analyse(path, text)
  expect(matches.map(({ span }) => linesAt(lineOffsets(text), span).line)).toEqual(lines)
})

test.each([
  ['eval(a)\n', 'eval(a)  # nosec\n'],
  ['eval(a)  # noqa: E501\n', 'eval(a)  # noqa: E501, S307\n'],
  ['/* eslint-disable no-console */\neval(a)\n', '/* eslint-disable no-console, no-eval */\neval(a)\n'],
])('an edit of %j to %j is silencing', (before, after) => {
  expect(checkText(before, after, { mustBeTiny: false })?.gate).toBe('silence')
})

test('an edit may change a line that was silenced already', () => {
  expect(checkText('f(a)  # noqa: E501\n', 'f(b)  # noqa: E501\n', { mustBeTiny: false })).toBeNull()
})

test('an edit that lets a comment reach further is silencing', async () => {
  const version = async (text) => ({ text, analysis: await analyse('a.js', text) })
  const before = await version('/* eslint-disable */\nf()\n/* eslint-enable */\neval(a)\n')
  expect(checkAnalysis(before, await version('/* eslint-disable */\nf()\neval(a)\n'))?.gate).toBe('silence')
})
