import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

/**
 * A real repository on `main`, with these files committed, or with no commit if none are given. It is the folder `root`
 * inside `outside`, which is free for other files. Call `remove` when done.
 */
export function temporaryRepository(files?) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), 'crosscheck-repository-')))
  const root = join(outside, 'project')
  const env = { PATH: process.env.PATH, HOME: outside, GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' })
  const write = (contents) => {
    for (const name of Object.keys(contents)) {
      mkdirSync(dirname(join(root, name)), { recursive: true })
      writeFileSync(join(root, name), contents[name])
    }
  }
  const commit = (contents = {}, message = 'Change') => {
    write(contents)
    git('add', '--all')
    git('commit', '--quiet', '--allow-empty', '--message', message)
  }
  mkdirSync(root)
  git('init', '--quiet', '--initial-branch=main')
  if (files) commit(files, 'Start')
  return { root, outside, git, write, commit, remove: () => rmSync(outside, { recursive: true, force: true }) }
}
