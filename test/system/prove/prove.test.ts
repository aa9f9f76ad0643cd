import { expect, test } from 'vitest'
import { paste, proveWith } from '../../support/proving'
import { vote } from '../../support/scripted-model'

const QUOTE = '    return sum(items[:-1])'
const SHOP = paste('shop.py', `def total(items):\n${QUOTE}\n`)
const FIX = '    return sum(items)'
const checking = (body) => `from shop import total\n\ndef test_total():\n    ${body}\n`
const RED = checking('assert total([1, 2]) == 3, total([1, 2])')
const prove = (script, request) => proveWith(SHOP, { quote: QUOTE, programs: RED, ...script }, request)

test('an edit that turns its reproduction green needs no judge, and confidence cites the run', async () => {
  const { result, state, asked, proof } = await prove({ fixes: FIX })
  expect(proof.before.output).toMatch(/File "test_shop_off_by_one.py", line 4[\s\S]*AssertionError: 1$/)
  expect(asked('edit')[0].prompt.ask).toContain('AssertionError: 1')
  expect(asked('judge')).toEqual([])
  expect(state.edits[0].checks).toContain('Its reproduction fails without it, and passes with it')
  expect(result.evidence).toContain(
    'Reproduced by running the code: 1 finding, of which 1 no longer fails with the edits.',
  )
})

test('nothing is run unless the user asks', async () => {
  const { proof, asked } = await prove({}, { prove: undefined })
  expect([proof, asked('prove')]).toEqual([undefined, []])
})

test('an edit that leaves it red is tried again with that output', async () => {
  const { proof, asked, result } = await prove({ fixes: ['    return sum(items[1:])', FIX] })
  expect(asked('edit')[1].prompt.ask).toMatch(/still fails with it[\s\S]*AssertionError: 2/)
  expect(proof.after.outcome).toBe('passed')
  expect(result.code).toContain(FIX)
})

test('a program that no edit turns green proves nothing, and no such edit is kept', async () => {
  const { proof, result } = await prove({ programs: checking('assert total([1]) == total([1]) + 1'), fixes: FIX })
  expect(proof).toMatchObject({ outcome: 'not run', reason: expect.stringMatching(/with each proposed fix/) })
  expect(result).toMatchObject({ patch: '', confidence: 'low', findings: [{ verification: 'upheld' }] })
})

test('a program that passes goes to the skeptics, whose new votes replace the old', async () => {
  const script = { programs: checking('assert total([]) == 0'), vote: ({ ask }) => vote(!ask.includes('It passed')) }
  const { result, finding } = await prove(script)
  expect(finding.votes.map(({ real }) => real)).toEqual([false, false])
  expect(result).toMatchObject({ verdict: 'APPROVED', findings: [], dropped: [{ title: 'Off by one' }] })
})

test('a program is repaired once, from its output', async () => {
  const { proof, asked } = await prove({ programs: [RED.replace('shop', 'store'), RED] })
  expect(asked('prove')[1].prompt.ask).toContain("No module named 'store'")
  expect(proof.outcome).toBe('reproduced')
})

test('a failure for another reason than the claimed one is no reproduction', async () => {
  const { proof } = await prove({ witness: () => ({ reason: 'Its sum is wrong.', as_claimed: false }) })
  expect(proof).toMatchObject({ outcome: 'not run', reason: expect.stringContaining('Its sum is wrong.') })
})

const JS = paste('shop.js', 'export function total(items) {\n  return items.length - 1\n}\n')
const inJs = (body) =>
  `import assert from 'node:assert/strict'\nimport { total } from './shop.js'\ntest('a', () => {\n  ${body}\n})\n`
const GO = paste('shop.go', 'package shop\n\nfunc Total(items []int) int {\n\treturn items[len(items)]\n}\n')
const inGo = (body) => `package shop\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {\n\t${body}\n}\n`
const QUOTES = { 'shop.py': QUOTE, 'shop.js': '  return items.length - 1', 'shop.go': '\treturn items[len(items)]' }

test.each([
  ['an import error', SHOP, 'from shop import totl\n', /by itself/],
  ['a syntax error', SHOP, checking('assert total([1] =='), /by itself/],
  ['a wrong call', SHOP, checking('assert total(1, 2) == 3'), /by itself/],
  ['an exit', SHOP, checking('total([1]); raise SystemExit(1)'), /by itself/],
  ['a copy of the code', SHOP, `import shop\ndef total(items):\n${QUOTE}\nassert total([1]) == 1\n`, /never called/],
  ['a look at the source', SHOP, checking('assert ":-1" not in open("shop.py").read()'), /never called/],
  ['a pass with no call', SHOP, checking('assert total'), /never called/],
  ['a false check', SHOP, checking('got = total([1])\n    assert False, f"got {got}"'), /whatever the code does/],
  ['a constant check', SHOP, checking('total([1])\n    assert 1 == 2'), /whatever the code does/],
  ['a missing module', JS, "import './store.js'\n", /by itself/],
  ['a syntax error', JS, inJs('total(['), /by itself/],
  ['no call', JS, inJs('assert.equal(typeof total, "number")'), /never called/],
  ['a constant check', JS, inJs('total([1])\n  assert.equal(1, 2)'), /whatever the code does/],
])('%s proves nothing in %j', async (_, input, programs, reason) => {
  const { proof, asked } = await proveWith(input, { quote: QUOTES[input.name], programs })
  expect(proof).toMatchObject({ outcome: 'not run', reason: expect.stringMatching(reason) })
  expect([asked('prove').length, asked('witness').length]).toEqual([2, 0])
})

test('in Go, a program that does not build is repaired, and a panic inside the code is a reproduction', async () => {
  const programs = [inGo('Totl(nil)'), inGo('Total([]int{1})')]
  const { proof, asked } = await proveWith(GO, { quote: QUOTES['shop.go'], programs })
  expect(asked('prove')[1].prompt.ask).toContain('undefined: Totl')
  expect(proof).toMatchObject({
    outcome: 'reproduced',
    before: { output: expect.stringContaining('index out of range') },
  })
}, 240_000)

test.concurrent.each([
  ['a crash inside the code', SHOP, checking('total(None)')],
  [
    'an error that is not raised',
    SHOP,
    checking('try:\n        total([])\n    except ValueError:\n        return\n    assert False'),
  ],
  ['a crash inside the code', JS, inJs('total(null)')],
  ['an endless loop', paste('shop.py', `def total(items):\n    while items:\n        pass\n${QUOTE}\n`), RED],
  ['an endless loop', paste('shop.js', JS.text.replace('{', '{\n  while (items);')), inJs('total([1])')],
])(
  '%s is a reproduction in %j',
  async (_, input, programs) => {
    const { proof } = await proveWith(input, { quote: QUOTES[input.name], programs })
    expect(proof).toMatchObject({ outcome: 'reproduced' })
  },
  60_000,
)
