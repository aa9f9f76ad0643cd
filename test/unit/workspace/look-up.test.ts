import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { languageOfPath } from '../../../engine/workspace/language'
import { HOW_TO_ASK, LOOK_UP_KINDS } from '../../../engine/workspace/look-up'
import { definitionsOf, usesOf } from '../../../engine/workspace/search'
import { projectAt } from '../../support/workspace'
import { tree } from './tree'

const SHOP = {
  'shop/cart.py': 'RATE = 0.2\n\ndef total(items):\n    return sum(items)\n',
  'pay.py': 'from cart import total\n# total(x)\n\n\n\n\ndue = total(basket)\n\n\n\nsubtotal(1)\n',
}

test('definitions, callers and ranges come with their paths', async () => {
  const project = projectAt(tree(SHOP), [])
  for (const target of ['total', '`cart.total(items)`', 'def total']) {
    expect(await project.ask('definition', target)).toBe(
      'shop/cart.py:3-4\n3| def total(items):\n4|     return sum(items)',
    )
  }
  expect(await project.ask('definition', 'RATE')).toBe('shop/cart.py:1-1\n1| RATE = 0.2')
  expect(await project.ask('callers', 'total')).toMatch(
    /^pay.py:2-11\n2\| # total.*\n7\| due = total\(basket\)\n.*subtotal\(1\)$/s,
  )
  expect(await project.ask('file', 'cart.py:4-90')).toBe('shop/cart.py:4-4\n4|     return sum(items)')
  expect(await project.ask('file', 'shop/cart.py:50-60')).toBe('shop/cart.py has 4 lines.')
  expect(await project.ask('definition', 'tot')).toMatch(/^No definition/)
  expect(await project.ask('callers', '.*')).toMatch(/not the name/)
})

test('ignored, private and linked files are never read', async () => {
  const hidden = 'def leak():\n    send(HIDDEN)\n'
  const paths = ['.env', '.env.py', 'a.pem', '.git/x.py', 'build/a.py', 'sub/local.py', 'mine.py', 'odd/a.py']
  const root = tree({
    ...Object.fromEntries(paths.map((path) => [path, hidden])),
    'key.py': `${hidden}"-----BEGIN RSA PRIVATE KEY-----"`,
    '.gitignore': 'build/\r\n*.gen.py\r\n',
    'sub/.gitignore': '/local.py\n!kept.gen.py',
    'odd/.gitignore': Buffer.from('# caf\xe9\na.py', 'latin1'),
    'sub/kept.gen.py': 'kept',
    '.git/info/exclude': 'mine.py',
  })
  const outside = tree({ 'out.py': hidden })
  symlinkSync(join(outside, 'out.py'), join(root, 'link.py'))
  symlinkSync(outside, join(root, 'linked'))
  const project = projectAt(root, [])
  for (const path of [...paths, 'key.py', 'link.py', 'linked/out.py', join(outside, 'out.py'), '../out.py']) {
    expect(await project.ask('file', path), path).toMatch(/cannot be read/)
  }
  expect(await project.ask('definition', 'leak')).toMatch(/^No definition/)
  expect(await project.elsewhere('send(HIDDEN)')).toEqual([])
  expect(await project.ask('file', 'sub/kept.gen.py')).toContain('1| kept')
})

test("a whole reviewed file takes the place of the work tree's, and a partial one does not", async () => {
  const file = { text: 'def total():\r\n    staged()\r\n', language: 'python', domain: 'python', kind: 'code' } as const
  const project = projectAt(tree(SHOP), [
    { ...file, path: 'shop/cart.py', whole: true },
    { ...file, path: 'pay.py' },
  ])
  expect(await project.ask('definition', 'total')).toBe('shop/cart.py:1-2\n1| def total():\n2|     staged()')
  expect(await project.ask('file', 'pay.py')).toMatch(/^pay.py:1-11 \(the project's copy.*\n1\| from cart/)
})

test('answers are bounded, and say what was left out', async () => {
  const root = tree({ 'a.py': 'run(1)\n'.repeat(5000), 'b.py': 'def far(): pass' })
  const project = projectAt(root, [])
  const [file, callers] = [await project.ask('file', 'a.py'), await project.ask('callers', 'run')]
  expect(file).toMatch(/The rest is a\.py:\d+-5000/)
  expect(callers).toMatch(/more not shown/)
  expect(Math.max(file.length, callers.length)).toBeLessThan(3000)
  for (const bounds of [
    { entries: 1, characters: 1e6 },
    { entries: 9, characters: 99 },
  ]) {
    expect(await projectAt(root, [], bounds).ask('definition', 'far')).toMatch(/Only part of the project/)
  }
  await expect(project.ask('callers', 'run', AbortSignal.abort())).rejects.toThrow()
})

test('a snippet is found whatever its spacing, once a file, and not in comments, prose or longer names', async () => {
  const root = tree({
    'own.py': 'eval(text, scope)',
    'a.py': '# eval(text, scope)\nreturn eval(\n  text,  # why\n  scope\n)\neval(text, scope)',
    'b.py': 'literal_eval(text, scope)',
    'README.md': 'eval(text, scope)',
  })
  const project = projectAt(root, [])
  expect(await project.elsewhere('eval(text, scope)  # bad')).toEqual([{ path: 'a.py', line: 2 }])
  for (const snippet of ['return', ')', '', 'scope', '# eval(text, scope)']) {
    expect(await project.elsewhere(snippet)).toEqual([])
  }
})

test.each([
  ['a.go', 'package a\n// run is not this\nfunc (s *S) run() {\n}\nvar t = "run()"\nfunc b() { s.run() }', '2-4', 6],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the code under test
  ['a.ts', 'import { run } from "a"\nconst run = () =>\n1\n// run()\n\n\nlet t = `${run()}`', '2-3', 7],
  ['a.swift', 'struct A {\nfunc run() {\n}\n}\n/* run() */\nlet t = "\\(a.run())"', '2-3', 6],
  ['a.rs', 'use a::run;\n#[inline]\nfn run() {}\n\nconst T: &str = "run";\nfn b() { run(); }', '2-3', 6],
  ['A.java', 'class A {\nvoid run() {\n}\nString t = "run()";\nvoid b() { run(); }\n}', '2-3', 5],
  ['a.cpp', 'struct A;\nint *A::run() {\n}\n// run\nvoid b() { a.run(); }', '2-3', 5],
])('in %s, a parser tells the definition and the use from other mentions', async (path, text, defined, used) => {
  const search = { name: 'run', files: [{ path, text, language: languageOfPath(path) }] }
  expect(definitionsOf(search).map(({ line, endLine }) => `${line}-${endLine}`)).toEqual([defined])
  expect(usesOf(search).map(({ at }) => at)).toEqual([used])
})

test('in a language with no parser, a look-up gives the mentions and says that they are no more', async () => {
  const answer = await projectAt(tree({ 'a.rb': 'def run\nend\n' })).ask('definition', 'run')
  expect(answer).toMatch(/1\| def run.*only mentions the name/s)
})

test("a type's own method comes alone, and tests and mocks come last", async () => {
  const method = (type) => `package a\n\nfunc (r *${type}) Bind() {\n\t// of ${type}\n}\n`
  const project = projectAt(
    tree({
      'a/context.go': method('Context'),
      'a/mock_request.go': method('MockRequest'),
      'a/request_test.go': `${method('Request')}func TestIt() { r.Bind() }\n`,
      'z/request.go': `${method('Request')}func serve() { r.Bind() }\n`,
      'agent.py': 'class Tool:\n    def step(self): pass\n\nclass Agent:\n    def step(self): return 1\n',
    }),
  )
  const pathsIn = async (kind, target) => (await project.ask(kind, target)).match(/^[\w/.]+(?=:\d|$)/gm)
  for (const target of ['Request.Bind', '(*Request).Bind', 'func (r *Request) Bind()'])
    expect(await pathsIn('definition', target), target).toEqual(['z/request.go'])
  expect(await pathsIn('definition', 'r.Bind')).toEqual(['a/context.go', 'z/request.go'])
  expect(await pathsIn('callers', 'Bind')).toEqual(['z/request.go', 'a/request_test.go'])
  expect(await pathsIn('search', 'r.Bind()')).toEqual(['z/request.go', 'a/request_test.go'])
  expect(await project.ask('definition', 'Agent.step')).toBe('agent.py:5-5\n5|     def step(self): return 1')
})

test('a search reads all text and all paths, and says how complete it was', async () => {
  const root = tree({ ...SHOP, 'locales/de.json': '{\n  "cart.Total": "Summe"\n}', '.env': 'cart.total=1' })
  expect(await projectAt(root).ask('search', 'cart.total')).toBe(
    'locales/de.json\n2|   "cart.Total": "Summe"\n1 file holds that text. The whole project was searched, but not its dependencies.',
  )
  expect(await projectAt(root).ask('search', 'de.json')).toMatch(
    /^locales\/de.json \(its path matches\)\nNo file holds/,
  )
  expect(await projectAt(root, [], { entries: 1, characters: 1e6 }).ask('search', 'Summe')).toMatch(/Only part/)
})

test.each(['./shop/cart.py', 'b/shop/cart.py', 'shop//cart.py'])('%s is shop/cart.py', async (path) => {
  expect(await projectAt(tree(SHOP)).ask('file', `${path}:1-1`)).toBe('shop/cart.py:1-1\n1| RATE = 0.2')
})

test('a folder is listed, and a file that the change deletes is said to be so', async () => {
  const project = projectAt(tree(SHOP), [{ path: 'pay.py', text: '', language: 'python', status: 'deleted' }])
  expect(await project.ask('file', 'shop')).toBe('shop/ is a folder. It holds: cart.py.')
  expect(await project.ask('file', 'pay.py:1-20')).toBe('The change deletes pay.py.')
})

test('a model is told about every kind, and about no other', () => {
  expect(new Set(HOW_TO_ASK.match(/(?<=")\w+(?=")/g))).toEqual(new Set(LOOK_UP_KINDS))
})
