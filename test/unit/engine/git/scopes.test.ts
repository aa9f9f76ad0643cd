import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readGit } from '../../../../engine/intake/git/read-git'
import { NothingToReview } from '../../../../shared/errors'
import { addedLines, repository } from './support'

/** `topic` is checked out, and each side has one commit that the other lacks. */
function forked() {
  const made = repository({ 'a.py': 'a = 1\n' })
  made.git('branch', 'topic')
  made.commit({ 'main.py': 'm = 1\n' })
  made.git('switch', 'topic')
  made.commit({ 'src/b.py': 'b = 1\n', 'src2/c.py': 'c = 1\n' }, 'Add two\n\nBecause.')
  return made
}
const paths = (intake) => intake.files.map(({ path }) => path)

test('a commit is compared with its first parent, and a root commit with nothing', async () => {
  const { read, git } = forked()
  const title = `${git('rev-parse', 'HEAD').slice(0, 7)} Add two`
  expect(await read('commit', { rev: 'HEAD' })).toMatchObject({ title, claim: expect.stringContaining('Because.') })
  expect(addedLines(await read('commit', { rev: 'HEAD~1' }))).toEqual({ 'a.py': [1] })
  git('merge', '--no-edit', 'main')
  expect(paths(await read('commit', { rev: 'HEAD' }))).toEqual(['main.py'])
})

test('the edge of a shallow clone is not taken for a root commit', async () => {
  const { read, git, root, outside } = forked()
  git('clone', '--depth=1', `file://${root}`, '../shallow')
  await expect(read('commit', { rev: 'HEAD' }, join(outside, 'shallow'))).rejects.toThrow(/shallow clone/)
})

test('a range is read as git diff reads it', async () => {
  const { read } = forked()
  expect(paths(await read('range', { range: 'main..' }))).toContain('main.py')
  expect(paths(await read('range', { range: 'main...topic' }))).toEqual(['src/b.py', 'src2/c.py'])
  await expect(read('range', { range: 'main' })).rejects.toThrow(/not a range/)
  await expect(read('range', { range: '--output=x..HEAD' })).rejects.toThrow(/Unknown ref/)
})

test('since is the branch with its uncommitted work', async () => {
  const { read, write } = forked()
  write({ 'src/b.py': 'b = 1\nb += 1\n', 'new.py': 'n = 1\n' })
  const lines = addedLines(await read('since', { base: 'main' }))
  expect(lines).toEqual({ 'src/b.py': [1, 2], 'src2/c.py': [1], 'new.py': [1] })
})

test('paths narrow a change, and a wrong one is not an empty change', async () => {
  const { root, git } = forked()
  git('rm', '-r', 'src2')
  const narrowed = (path, within?) =>
    readGit({ cwd: join(root, 'src'), target: { kind: 'commit', rev: 'HEAD' }, paths: [path] }, undefined, within)
  expect(paths(await narrowed('.'))).toEqual(['src/b.py'])
  expect(paths(await narrowed('../src2/c.py'))).toEqual(['src2/c.py'])
  expect(paths(await narrowed('..'))).toHaveLength(2)
  await expect(narrowed('../a.py')).rejects.toBeInstanceOf(NothingToReview)
  await expect(narrowed('typo')).rejects.toThrow(/neither in the change nor/)
  await expect(narrowed('../..')).rejects.toThrow(/is outside/)
  await expect(narrowed('../src2', join(root, 'src'))).rejects.toThrow(/is outside/)
})
