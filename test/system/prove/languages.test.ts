import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { python } from '../../../engine/workspace/running/python'
import { observedInSwift } from '../../../engine/workspace/running/swift'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import { scratchFolder } from '../../support/command'
import { paste, proveWith } from '../../support/proving'

const JS_TEST = (from) =>
  `import assert from 'node:assert/strict'\nimport { total } from '${from}'\n\ntest('adds all', () => {\n  assert.equal(total([1, 2]), 3)\n})\n`
const JS_BODY = '{\n  let sum = 0\n  for (let i = 0; i < items.length - 1; i++) sum += items[i]\n  return sum\n}\n'
const JS_FAULT = {
  quote: '  for (let i = 0; i < items.length - 1; i++) sum += items[i]',
  fixes: '  for (let i = 0; i < items.length; i++) sum += items[i]',
}
const PYTHON = {
  quote: '    return sum(items[:-1])',
  fixes: '    return sum(items)',
  programs: 'from shop import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n',
}
const PYTHON_CODE = `def total(items):\n${PYTHON.quote}\n`

const CASES = [
  ['shop.py', PYTHON_CODE, PYTHON],
  ['shop.js', `function total(items) ${JS_BODY}`, { ...JS_FAULT, programs: JS_TEST('./shop.js') }],
  ['shop.mjs', `export const total = (items) => ${JS_BODY}`, { ...JS_FAULT, programs: JS_TEST('./shop.mjs') }],
  ['shop.cjs', `exports.total = function (items) ${JS_BODY}`, { ...JS_FAULT, programs: JS_TEST('./shop.cjs') }],
  [
    'shop.ts',
    `export function total(items: number[]): number ${JS_BODY}`,
    { ...JS_FAULT, programs: JS_TEST('./shop') },
  ],
  [
    'shop.go',
    'package shop\n\nfunc Total(items []int) (sum int) {\n\tfor _, item := range items[1:] {\n\t\tsum += item\n\t}\n\treturn\n}\n',
    {
      quote: '\tfor _, item := range items[1:] {',
      fixes: '\tfor _, item := range items {',
      programs:
        'package shop\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {\n\tif got := Total([]int{1, 2}); got != 3 {\n\t\tt.Fatalf("got %d", got)\n\t}\n}\n',
    },
  ],
  [
    'Shop.swift',
    'func total(_ items: [Int]) -> Int {\n    items.dropLast().reduce(0, +)\n}\n',
    {
      quote: '    items.dropLast().reduce(0, +)',
      fixes: '    items.reduce(0, +)',
      programs: 'func testTotal() async throws {\n    precondition(total([1, 2]) == 3, "wrong")\n}\n',
    },
  ],
]

const expectRedThenGreen = ({ proof, result }) => {
  expect(proof).toMatchObject({ outcome: 'reproduced', before: { outcome: 'failed' }, after: { outcome: 'passed' } })
  expect(result.findings[0].fixed).toBe(true)
}

describe.each(CASES)('%s', (name, code, script) => {
  // Swift is tested where it is installed: on a Mac.
  test.skipIf(name.endsWith('.swift') && process.platform !== 'darwin')(
    'goes from red to green in the sandbox',
    async () => expectRedThenGreen(await proveWith(paste(name, code), script)),
    240_000,
  )
})

const JS_CODE = `function total(items) ${JS_BODY}`
const JS_CHECK = 'assert.equal(total([1, 2]), 3)'
const NEVER = '  return new Promise((resolve) => resolve)'

test.each([
  [
    'a Python script that asks for input',
    'shop.py',
    `from __future__ import annotations\nasked = input()\nprint(asked)\n${PYTHON_CODE.replace('items', 'items: Later')}`,
    PYTHON,
  ],
  [
    'a Python thread that never ends',
    'shop.py',
    `import threading\nthreading.Timer(99, print).start()\n${PYTHON_CODE}`,
    PYTHON,
  ],
  [
    'a Python test in a class',
    'shop.py',
    PYTHON_CODE,
    {
      ...PYTHON,
      programs:
        'import unittest\nfrom shop import total\nclass Shop(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n',
    },
  ],
  [
    'a Python task that waits for ever',
    'shop.py',
    'import asyncio\nasync def total():\n    await asyncio.Event().wait()\n',
    {
      quote: '    await asyncio.Event().wait()',
      fixes: '    await asyncio.sleep(0)',
      programs: 'from shop import total\nasync def test_total():\n    assert await total() is None\n',
    },
  ],
  [
    'a JavaScript script that needs arguments',
    'shop.js',
    `if (!process.argv[2]) process.exit(2)\n${JS_CODE}`,
    { ...JS_FAULT, programs: JS_TEST('./shop.js') },
  ],
  [
    'a CommonJS program that loads a framework',
    'shop.js',
    `${JS_CODE}module.exports = { total }\n`,
    {
      ...JS_FAULT,
      programs: `const assert = require('node:assert')\nconst { describe, it } = require('node:test')\nconst { total } = require('./shop.js')\ndescribe('shop', () => {\n  it('adds', {}, () => {\n    ${JS_CHECK}\n  })\n})\n`,
    },
  ],
  [
    'a promise that never settles',
    'shop.js',
    `export function total(items) {\n${NEVER}\n}\n`,
    {
      quote: NEVER,
      fixes: '  return Promise.resolve(items[0] + items[1])',
      programs: JS_TEST('./shop.js').replace('() =>', 'async () =>').replace('(total', '(await total'),
    },
  ],
])(
  '%s goes from red to green',
  async (_, name, code, script) => expectRedThenGreen(await proveWith(paste(name, code), script)),
  120_000,
)

test("a Go program is not stopped by the package's own tests", async () => {
  const [name, code, script] = CASES.find(([name]) => name === 'shop.go')
  const own = script.programs.replace('import "testing"', 'import "testing"\nimport _ "example.test/absent"')
  const cwd = scratchFolder({ 'go.mod': 'module shop\n\ngo 1.21\n', [name]: code, 'shop_test.go': own })
  expectRedThenGreen(await proveWith({ kind: 'paths', cwd, paths: [name] }, script, { root: cwd }))
}, 240_000)

test('the code in a chat answer is run without its prose', async () => {
  const answer = `Here you are:\n\n\`\`\`python\n${PYTHON_CODE}\`\`\`\n\nIt adds them up.\n`
  const script = {
    ...PYTHON,
    prove: ({ ask }) => ({ reason: '', program: PYTHON.programs.replace('shop', /from (\S+) import/.exec(ask)[1]) }),
  }
  expectRedThenGreen(await proveWith({ kind: 'paste', text: answer }, script))
})

test("a Python package runs with the project's own environment, and the project is left as it was", async () => {
  const cwd = scratchFolder({
    'pyproject.toml': '',
    'src/store/__init__.py': '',
    'src/store/rates.py': 'RATE = 1\n',
    'src/store/shop.py': `import installed\nfrom .rates import RATE\n\n${PYTHON_CODE}`,
  })
  execFileSync((await TOOLCHAINS.python(null)).program, ['-m', 'venv', '--without-pip', '.venv'], { cwd })
  const [version] = readdirSync(join(cwd, '.venv/lib'))
  writeFileSync(join(cwd, '.venv/lib', version, 'site-packages/installed.py'), '')
  const programs = PYTHON.programs.replace('shop', 'store.shop')
  const review = await proveWith({ kind: 'paths', cwd, paths: ['src/store/shop.py'] }, { ...PYTHON, programs })
  expectRedThenGreen(review)
  expect(review.asked('prove')[0].prompt.ask).toContain('from store.shop import')
  expect(readdirSync(join(cwd, 'src/store'))).toEqual(['__init__.py', 'rates.py', 'shop.py'])
})

test("a TypeScript project runs with its packages and its paths' aliases", async () => {
  const cwd = scratchFolder({
    'package.json': '{"type": "module"}',
    'tsconfig.json': '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}',
    'node_modules/first/index.js': "module.exports = require('second')\n",
    'node_modules/second/index.js': 'module.exports = 0\n',
    'src/unit.ts': 'export const unit: number = 1\n',
    'src/shop.ts': `import zero from 'first'\nimport { unit } from '@/unit'\nexport const one = zero + unit\nexport function total(items: number[]) ${JS_BODY}`,
  })
  const input = { kind: 'paths', cwd, paths: ['src/shop.ts'] }
  expectRedThenGreen(await proveWith(input, { ...JS_FAULT, programs: JS_TEST('./shop') }, { root: cwd }))
})

test.each([
  ['shop.py', `import absent\n${PYTHON_CODE}`, PYTHON, "No module named 'absent'"],
  ['shop.js', `require('absent')\n${JS_CODE}`, { ...JS_FAULT, programs: JS_TEST('./shop.js') }, "find module 'absent'"],
])('a package that %s lacks is named', async (name, code, script, cause) => {
  const { proof } = await proveWith(paste(name, code), script)
  expect(proof).toMatchObject({ outcome: 'not run', reason: expect.stringContaining(cause) })
})

test('a missing toolchain is "not run", costs no call, and leaves the finding as it was', async () => {
  vi.spyOn(python, 'findToolchain').mockResolvedValue(null)
  onTestFinished(() => vi.restoreAllMocks())
  const { proof, asked, result } = await proveWith(paste('shop.py', PYTHON_CODE), PYTHON)
  expect(proof).toEqual({ outcome: 'not run', reason: expect.stringMatching(/needs Python 3/) })
  expect([asked('prove').length, asked('judge').length]).toEqual([0, 2])
  expect(result.findings).toMatchObject([{ verification: 'upheld', fixed: true }])
})

test("tools are found through the login shell's PATH, which an app from the Dock lacks", async () => {
  const exported = 'export PATH="$HOME/tools:$PATH"\n'
  const home = scratchFolder({ '.bash_profile': exported, '.zprofile': exported })
  mkdirSync(join(home, 'tools'))
  writeFileSync(join(home, 'tools/go'), '#!/bin/sh\necho /opt/own-go\n', { mode: 0o755 })
  vi.stubEnv('HOME', home)
  vi.stubEnv('PATH', '/usr/bin:/bin')
  vi.resetModules()
  onTestFinished(() => vi.unstubAllEnvs())
  const fresh = await import('../../../platform/sandbox/toolchains')
  expect(await fresh.TOOLCHAINS.go(null)).toMatchObject({ program: '/opt/own-go/bin/go' })
})

test.each([
  ['Built. Running it.\nShop+aTests.swift:2: Precondition failed: wrong', 'check'],
  ['Built. Running it.\nSwift/ContiguousArrayBuffer.swift:600: Fatal error: Index out of range', 'inside'],
  ["main.swift:3:5: error: cannot find 'totl' in scope", 'elsewhere'],
])("Swift's output %j is a failure of the kind %s", (output, failure) => {
  const program = { name: 'Shop+aTests.swift', text: 'func testA() { precondition(total([1]) == 1) }' }
  expect(observedInSwift(false, output, 'func total() {}', program)).toMatchObject({ failure, called: true })
})
