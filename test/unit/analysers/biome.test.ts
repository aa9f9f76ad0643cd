import { expect, test } from 'vitest'
import { BIOME_RULES } from '../../../engine/analysers/biome/rules'
import { applySplices } from '../../../shared/edit'
import { analyserForTests } from '../../support/analysers'

const analyse = analyserForTests()
const rulesOf = async (path, text, more = {}) => {
  const { matches, failures } = await analyse(path, text, more)
  expect(failures).toEqual([])
  return matches.map(({ rule }) => rule)
}

const SAMPLES = {
  useJsxKeyInIterable: 'return a.map((b) => <li>{b}</li>)',
  useHookAtTopLevel: 'function A({ a }) { if (a) useState(0) }',
  useExhaustiveDependencies: 'function A({ a, b }) { useEffect(() => { f(a, b) }, []) }',
  noNestedComponentDefinitions: 'function A() { function B() { return <b /> } return <B /> }',
  useAltText: '<img src={a} />',
  useKeyWithClickEvents: '<div onClick={f}>a</div>',
  useValidAriaProps: '<p aria-lable="a" />',
  useValidAriaRole: '<p role="buton" />',
  useAriaPropsForRole: '<span role="checkbox" />',
  useIframeTitle: '<iframe src={a} />',
  noPositiveTabindex: '<input tabIndex={2} />',
  noDangerouslySetInnerHtml: '<p dangerouslySetInnerHTML={{ __html: a }} />',
  noGlobalEval: 'await f()\nreturn eval(a)',
  noExplicitAny: 'private f(a: any) { return a }',
  noUnreachable: 'function f() { return 1; g() }',
  noUnsafeFinally: 'function f() { try { g() } finally { return 1 } }',
  noConstAssign: 'const a = 1; a = 2',
  noUnsafeOptionalChaining: 'const { a } = b?.c',
  useIsNan: 'f(a === NaN)',
  useValidTypeof: 'f(typeof a === "array")',
  noDuplicateCase: 'switch (a) { case 1: break; case 1: break }',
  noDuplicateObjectKeys: 'f({ a: 1, a: 2 })',
  noAsyncPromiseExecutor: 'new Promise(async (done) => done(await f()))',
}

test.each(Object.keys(BIOME_RULES))('%s matches once, in a paste', async (name) => {
  expect(await rulesOf('paste.tsx', SAMPLES[name], { whole: false })).toEqual([`biome/${name}`])
})

test('a missing dependency covers the call, and its fix fits emoji and CRLF', async () => {
  const call = 'useEffect(() => {\r\n\t\tload("😀", id)\r\n\t}, [])'
  const text = `import { useEffect } from 'react'\r\n${'// 😀\r\n'.repeat(20)}function A({ id }) {\r\n\t${call}\r\n}\r\n`
  const [{ span, fix }] = (await analyse('a.js', text)).matches
  expect(text.slice(span.from, span.to)).toBe(call)
  expect(applySplices(text, fix)).toBe(text.replace('[]', '[id]'))
})

test('offers no dependency that would make the effect loop', async () => {
  const text = 'function A() { const [n, setN] = useState(0); useEffect(() => { setN(n + 1) }, []) }'
  expect((await analyse('a.jsx', text)).matches).toMatchObject([{ rule: 'biome/useExhaustiveDependencies', fix: null }])
})

test.each([
  ['a.js', 'export const A = () => <p>a</p>'],
  ['a.js', 'with (a) { b = 010 }\nif (b) return'],
  ['a.js', '// @flow\nfunction f(a: ?string): {| b: 1 |} {}'],
  ['a.ts', 'const a = <number>b\nclass A { f(@Inject() b) {} }'],
  ['a.ts', "import { useStore } from 'vuex'\nexport const store = useStore()"],
  ['a.js', '<style>\n.a { color: red; }\n</style>'],
  ['a.ts', 'import data from "./a.json" assert { type: "json" }'],
  ['a.d.ts', 'export const a: number'],
  ['a.json', '{ // note\n "a": 1, }'],
  ['a.json', '{"a":1}\n{"a":2}\n'],
  ['a.json', '{ "a": {{ value }} }'],
  ['a.json', ''],
  ['a.tsx', 'export const a = ({ Member }) => <Member role="admin" />'],
  [
    'a.tsx',
    "import { useEffect } from 'react'\nexport function A({ page }) { useEffect(() => scrollTo(0, 0), [page]) }",
  ],
  ['a.css', '$a: 1px;\na { b: $a }'],
  ['a.tsx', 'const a = <p dangerouslySetInnerHTML={{ __html: DOMPurify.sanitize(b) }} />'],
])('finds nothing in %s: %j', async (path, text) => expect(await rulesOf(path, text)).toEqual([]))

test('a hook at the top of a paste is not misplaced', async () => {
  expect(await rulesOf('paste.ts', 'const [a, setA] = useState(0)', { whole: false })).toEqual([])
})

test.each([
  ['a.ts', 'const a = (1\nconst b = {'],
  ['a.js', 'function f( {'],
  ['a.json', '{"a": 1 "b": 2}'],
  ['package.json', '{"a": 1,}'],
])('a broken %s is one finding, unless it is a paste', async (path, text) => {
  expect(await rulesOf(path, text)).toEqual(['biome/syntax'])
  expect(await rulesOf(path, text, { whole: false })).toEqual([])
})

test('defects hold undefined names and broken CSS', async () => {
  expect((await analyse('a.ts', 'console.log(window, process, totl)')).defects).toMatchObject([
    { kind: 'undefined-name', span: { from: 29, to: 33 } },
  ])
  expect((await analyse('a.css', 'a { color: red')).defects).toMatchObject([{ kind: 'syntax' }])
})

test('JSON that is deeper than the parser goes has no syntax error', async () => {
  const analysis = await analyse('deep.json', '['.repeat(5000) + ']'.repeat(5000), { whole: true })
  expect(analysis).toMatchObject({ matches: [], defects: [], parser: 'none', failures: [] })
})
