import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { installHook, uninstallHook } from '../../../cli/hook/install'
import { openRepository } from '../../../platform/git/repository'
import { crosscheck } from '../../support/command'
import { repository } from '../../unit/engine/git/support'

const BAD = 'def total(prices):\n    return sum(pricse)\n'
const HOOK = '.git/hooks/pre-commit'
const SHELL = '#!/bin/sh\ntouch ../ran\nexit 0\n'

const snapshot = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => {
    const stats = lstatSync(join(folder, name))
    return [name, stats.mode, stats.isFile() && readFileSync(join(folder, name), 'latin1')]
  })

function script({ write, root }, path, text) {
  write({ [path]: text })
  chmodSync(join(root, path), 0o755)
}

test.each([
  ['no hooks folder', false, ({ root }) => rmSync(join(root, '.git/hooks'), { recursive: true, force: true })],
  ['a hook that exits', true, (it) => script(it, HOOK, SHELL)],
  ['a hook with no first line', true, (it) => script(it, HOOK, 'exec touch ../ran')],
  [
    'a hook in Node',
    true,
    (it) => script(it, HOOK, `#!${process.execPath}\nrequire('fs').writeFileSync('../ran', '')`),
  ],
  ['a hook that is switched off', false, ({ write }) => write({ [HOOK]: SHELL })],
  [
    'a link',
    true,
    (it) => {
      script(it, 'check.sh', SHELL)
      symlinkSync('../../check.sh', join(it.root, HOOK))
    },
  ],
  ['a global core.hooksPath', false, ({ git }) => git('config', '--global', 'core.hooksPath', '~/my hooks/git')],
  [
    'husky',
    true,
    (it) => {
      it.git('config', 'core.hooksPath', '.husky/_')
      script(it, '.husky/_/pre-commit', '#!/bin/sh\nsh -e .husky/pre-commit\n')
      it.write({ '.husky/pre-commit': 'touch ../ran\n' })
    },
  ],
])('beside %s, the check runs, and uninstalling leaves no trace', async (_, runsToo, arrange) => {
  const made = repository({ 'a.py': '' })
  arrange(made)
  const [git, before] = [await openRepository(made.root), snapshot(made.outside)]
  for (const status of [0, 1]) await installHook(git, `exit ${status}`)
  expect(await uninstallHook(git)).toBe(true)
  expect(snapshot(made.outside)).toEqual(before)

  await installHook(git, 'exit 1')
  expect(() => made.commit()).toThrow()
  await installHook(git, 'exit 0')
  made.commit()
  expect(existsSync(join(made.outside, 'ran'))).toBe(runsToo)
})

test('only a finding stops a commit, in a worktree and with no node on the PATH, and only that is kept', async () => {
  const made = repository({ 'a.py': 'a = 1\n' })
  const env = { CROSSCHECK_HOME: join(made.outside, 'data') }
  const run = (...args) => crosscheck(args, { cwd: made.root, env })
  await run('hook', 'install')
  made.git('worktree', 'add', 'other')
  made.install('git', `exec ${execFileSync('which', ['git'], { encoding: 'utf8' }).trim()} "$@"`)
  const commit = (text) => {
    made.write({ 'other/a.py': text })
    const args = ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-qam', 'Change']
    const { status, stderr } = spawnSync('git', args, {
      cwd: join(made.root, 'other'),
      env: { ...env, PATH: made.bin },
    })
    return [status, String(stderr)]
  }
  expect(commit('a = 1\n')).toEqual([0, ''])
  expect(commit('a = 2\n')).toEqual([0, ''])
  expect(commit(BAD)).toEqual([1, expect.stringMatching(/BLOCKER.*pricse.*--no-verify/s)])
  expect(JSON.parse((await run('history', 'list', '--format', 'json')).stdout)).toHaveLength(1)
  await run('dismiss', 'last', '1', '--reason', 'It is injected')
  expect(commit(BAD)).toEqual([0, ''])
}, 60_000)

test("a merge is not stopped by the other side's work", async () => {
  const { git, commit, root } = repository({ 'a.py': 'a = 1\n' })
  git('switch', '--create', 'topic')
  commit({ 'b.py': BAD })
  git('switch', 'main')
  git('merge', '--no-ff', '--no-commit', 'topic')
  expect(await crosscheck(['hook', 'run'], { cwd: root })).toMatchObject({ status: 0, stderr: '' })
})

test('--fail-on goes by findings, and fails for what was asked for and not done', async () => {
  const { root, write } = repository({ 'a.py': 'a = 1\n' })
  const gate = (...args) => crosscheck(['review', '--local', '--format', 'sarif', ...args], { cwd: root })
  const alone = (tier, ...args) => gate('--model', 'none', '--fail-on', tier, ...args)
  const resultsOf = ({ stdout }) => JSON.parse(stdout).runs[0].results
  const empty = await alone('blocker')
  expect([empty.status, resultsOf(empty)]).toEqual([0, []])

  write({ 'a.py': 'a = 2\n', 'b.py': BAD })
  const found = await alone('blocker')
  write({ 'b.py': `# Moved down.\n\n${BAD}` })
  const moved = await alone('never')
  expect([found.status, moved.status]).toEqual([1, 0])
  expect(resultsOf(found)[0].partialFingerprints.primaryLocationLineHash).toMatch(/^\w+:1$/)
  expect(resultsOf(moved)[0].partialFingerprints).toEqual(resultsOf(found)[0].partialFingerprints)

  expect((await alone('suggestion', '--exclude', 'b.py', '--exclude', '*.md')).status).toBe(0)
  expect((await gate('a.py', '--fail-on', 'blocker')).status).toBe(3)
  write({ 'b.py': 'b = 1\n'.repeat(400_000) })
  expect((await alone('blocker')).status).toBe(3)
}, 60_000)
