import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { triageHandlers } from '../../../engine/service/window-api/triage'
import { scratchFolder } from '../../support/command'
import { edit, problem, report } from '../../support/scripted-model'
import { freshHome, request, serviceWith } from '../../unit/history/support'

const PYTHON = {
  file: 'shop.py',
  files: { 'pyproject.toml': '', 'shop.py': 'def total(items):\n    return sum(items[:-1])\n' },
  fix: ['sum(items[:-1])', 'sum(items)'],
  program: 'from shop import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n',
  // What pytest does with the file, without needing pytest.
  command: (name) => ['python3', '-B', '-c', 'import runpy, sys; runpy.run_path(sys.argv[1])["test_total"]()', name],
}
const javaScript = (type, code) => ({
  file: 'shop.js',
  files: { 'package.json': JSON.stringify({ type }), 'shop.js': code },
  fix: ['items.length - 1', 'items.length'],
  program:
    "import assert from 'node:assert/strict'\nimport { size } from './shop.js'\n\ntest('size', () => {\n  assert.equal(size([1]), 1)\n})\n",
  command: (name) => [process.execPath, '--test', name],
})
const SIZE = 'function size(items) {\n  return items.length - 1\n}\n'

async function proved({ file, files, fix, program }, prove = true) {
  freshHome()
  const cwd = scratchFolder(files)
  const { service } = serviceWith({
    review: () => report(problem({ title: 'Off by one', file, quote: fix[0] })),
    prove: () => ({ reason: 'Every item counts.', program }),
    edit: () => edit(fix),
  })
  const { id, done } = service.start(request({ input: { kind: 'paths', paths: [file], cwd }, prove, passes: 1 }))
  const [finding] = (await done).edits[0].findings
  const api = triageHandlers(service, {})
  return { cwd, save: () => api.saveReproduction({ review: id, finding }), apply: () => api.applyEdits({ review: id }) }
}

test.each([
  ['Python', PYTHON],
  ['an ES module', javaScript('module', `export ${SIZE}`)],
  ['CommonJS', javaScript(undefined, `${SIZE}module.exports = { size }\n`)],
  ['a package that declares CommonJS', javaScript('commonjs', `${SIZE}module.exports = { size }\n`)],
])('the saved test for %s fails on the old code, and passes on the fixed code', async (_, project) => {
  const { cwd, save, apply } = await proved(project)
  const [program, ...args] = project.command(await save())
  const run = () => spawnSync(program, args, { cwd, encoding: 'utf8' })
  const red = run()
  expect([red.status, red.stdout + red.stderr]).toEqual([1, expect.stringContaining('AssertionError')])
  await apply()
  expect(run()).toMatchObject({ status: 0 })
})

test('saving twice is harmless, and a file with other text is never replaced', async () => {
  const { cwd, save } = await proved(PYTHON)
  const name = await save()
  expect(await save()).toBe(name)
  writeFileSync(join(cwd, name), '# mine\n')
  await expect(save()).rejects.toThrow(`${name} exists already`)
  expect(readFileSync(join(cwd, name), 'utf8')).toBe('# mine\n')
})

test('a finding that was not reproduced has nothing to save', async () => {
  await expect((await proved(PYTHON, false)).save()).rejects.toThrow('no reproduction to save')
})
