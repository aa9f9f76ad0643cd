import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Project } from '../../../engine/project/project'
import { tree } from './tree'

const { signal } = new AbortController()
const ask = (project: Project, kind: 'definition' | 'callers' | 'file', target: string) =>
  project.lookUp({ kind, target }, signal)
const SHOP = {
  'shop/cart.py': 'RATE = 0.2\n\ndef total(items):\n    return sum(items)\n',
  'pay.py': 'from cart import total\n# total(x)\n\n\n\n\ndue = total(basket)\n\n\n\nsubtotal(1)\n',
}

test('definitions, callers and ranges come with their paths', async () => {
  const project = new Project(tree(SHOP), [])
  for (const target of ['total', '`cart.total(items)`', 'def total']) {
    expect(await ask(project, 'definition', target)).toBe(
      'shop/cart.py:3-4\n3| def total(items):\n4|     return sum(items)',
    )
  }
  expect(await ask(project, 'definition', 'RATE')).toBe('shop/cart.py:1-1\n1| RATE = 0.2')
  expect(await ask(project, 'callers', 'total')).toBe('pay.py:5-9\n5| \n6| \n7| due = total(basket)\n8| \n9| ')
  expect(await ask(project, 'file', 'cart.py:4-90')).toBe('shop/cart.py:4-4\n4|     return sum(items)')
  expect(await ask(project, 'file', 'shop/cart.py:50-60')).toBe('shop/cart.py has 4 lines.')
  expect(await ask(project, 'definition', 'tot')).toMatch(/^No definition/)
  expect(await ask(project, 'callers', '.*')).toMatch(/not the name/)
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
  const project = new Project(root, [])
  for (const path of [...paths, 'key.py', 'link.py', 'linked/out.py', join(outside, 'out.py'), '../out.py']) {
    expect(await ask(project, 'file', path), path).toMatch(/cannot be read/)
  }
  expect(await ask(project, 'definition', 'leak')).toMatch(/^No definition/)
  expect(await project.occurrences('send(HIDDEN)', 'x.py', signal)).toEqual([])
  expect(await ask(project, 'file', 'sub/kept.gen.py')).toContain('1| kept')
})

test("a whole reviewed file takes the place of the work tree's, and a partial one does not", async () => {
  const file = { text: 'def total():\r\n    staged()\r\n', language: 'python', domain: 'python', kind: 'code' } as const
  const project = new Project(tree(SHOP), [
    { ...file, path: 'shop/cart.py', whole: true },
    { ...file, path: 'pay.py' },
  ])
  expect(await ask(project, 'definition', 'total')).toBe('shop/cart.py:1-2\n1| def total():\n2|     staged()')
})

test('answers are bounded, and say what was left out', async () => {
  const root = tree({ 'a.py': 'run(1)\n'.repeat(5000), 'b.py': 'def far(): pass' })
  const project = new Project(root, [])
  const [file, callers] = [await ask(project, 'file', 'a.py'), await ask(project, 'callers', 'run')]
  expect(file).toMatch(/The rest is a\.py:\d+-5000/)
  expect(callers).toMatch(/more not shown/)
  expect(Math.max(file.length, callers.length)).toBeLessThan(3000)
  for (const bounds of [
    { entries: 1, characters: 1e6 },
    { entries: 9, characters: 99 },
  ]) {
    expect(await ask(new Project(root, [], bounds), 'definition', 'far')).toMatch(/Only part of the project/)
  }
  await expect(project.lookUp({ kind: 'callers', target: 'run' }, AbortSignal.abort())).rejects.toThrow()
})

test('a snippet is found whatever its spacing, once a file, and not in comments, prose or longer names', async () => {
  const root = tree({
    'own.py': 'eval(text, scope)',
    'a.py': '# eval(text, scope)\nreturn eval(\n  text,  # why\n  scope\n)\neval(text, scope)',
    'b.py': 'literal_eval(text, scope)',
    'README.md': 'eval(text, scope)',
  })
  const project = new Project(root, [])
  expect(await project.occurrences('eval(text, scope)  # bad', 'own.py', signal)).toEqual([{ path: 'a.py', line: 2 }])
  for (const snippet of ['return', ')', '', 'scope', '# eval(text, scope)']) {
    expect(await project.occurrences(snippet, 'own.py', signal)).toEqual([])
  }
})
