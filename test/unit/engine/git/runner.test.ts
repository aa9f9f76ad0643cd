import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from 'es-toolkit'
import { expect, test } from 'vitest'
import { describeRepository } from '../../../../platform/git/repository'
import { addedLines, repository } from './support'

/** A changed file, a touched one, and a program that only leaves a marker. */
function withMarker() {
  const made = repository({ '.gitattributes': '*.py diff=x\nsame.py filter=x=y\n', 'a.py': 'a\n', 'same.py': 's\n' })
  made.write({ 'a.py': 'a\nb\n' })
  utimesSync(join(made.root, 'same.py'), 1, 1)
  const marker = join(made.outside, 'marker')
  const program = made.install('post-index-change', `touch '${marker}'`)
  const readAll = async () => {
    await describeRepository(made.root)
    expect(addedLines(await made.read('local'))).toEqual({ 'a.py': [2] })
    expect(existsSync(marker)).toBe(false)
  }
  /** Shows that the test could have failed. */
  const expectPlainGitToRunIt = (...args) => {
    attempt(() => made.git(...args))
    expect(existsSync(marker)).toBe(true)
  }
  return { ...made, marker, program, readAll, expectPlainGitToRunIt }
}

test.each([
  'core.fsmonitor',
  'diff.external',
  'diff.x.command',
  'diff.x.textconv',
  'filter.x=y.clean',
  'filter.x=y.process',
])('%s is not run', async (setting) => {
  const { git, program, readAll, expectPlainGitToRunIt } = withMarker()
  git('config', setting, program)
  if (setting.startsWith('filter')) git('config', 'filter.x=y.required', 'true')
  await readAll()
  expectPlainGitToRunIt('diff', 'HEAD')
})

test('a hook file is not run', async () => {
  const { git, bin, readAll, expectPlainGitToRunIt } = withMarker()
  git('config', 'core.hooksPath', bin)
  await readAll()
  expectPlainGitToRunIt('status')
})

// Git has configured hooks from 2.54. On any version, this shows that what starts them never happens.
test('the index is never written, so a configured hook is not run', async () => {
  const { git, root, program, readAll } = withMarker()
  git('config', 'hook.x.event', 'post-index-change')
  git('config', 'hook.x.command', program)
  const index = () => readFileSync(join(root, '.git/index'), 'hex')
  const before = index()
  await readAll()
  expect(index()).toBe(before)
  git('status')
  expect(index()).not.toBe(before)
})

test("a submodule's own configuration is not run", async () => {
  const { git, root, write, program, readAll, expectPlainGitToRunIt } = withMarker()
  write({ 'inner/.gitattributes': '* filter=inner\n', 'inner/i.py': 'i\n' })
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git('-C', 'inner', ...args)
  git('add', 'inner')
  git('commit', '-m', 'Add a submodule')
  git('-C', 'inner', 'config', 'filter.inner.clean', program)
  git('config', 'diff.submodule', 'diff')
  utimesSync(join(root, 'inner/i.py'), 1, 1)
  await readAll()
  expectPlainGitToRunIt('diff', 'HEAD')
})

test("a partial clone's remote is not asked for a missing file", async () => {
  const { git, root, outside, marker, program, read, expectPlainGitToRunIt } = withMarker()
  const id = git('rev-parse', 'HEAD:a.py').trim()
  rmSync(join(root, '.git/objects', id.slice(0, 2), id.slice(2)))
  git('config', 'remote.origin.url', outside)
  git('config', 'remote.origin.promisor', 'true')
  git('config', 'remote.origin.uploadpack', program)
  git('config', 'protocol.file.allow', 'always')
  await expect(read('local')).rejects.toThrow(/git diff failed/)
  expect(existsSync(marker)).toBe(false)
  expectPlainGitToRunIt('diff', 'HEAD')
})

test('a git that would ignore the switches is refused', async () => {
  const { install, read } = repository()
  install('git', 'echo git version 2.30.1')
  await expect(read('local')).rejects.toThrow(/2\.31 or later/)
})
