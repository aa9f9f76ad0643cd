import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { crosscheck, scratchFolder } from '../../support/command'

const CODE = 'def add(item, items=[]):\n    items.append(item)\n    return items\n'
const DRY_RUN = ['--dry-run', '--format', 'json']

async function planOf(args, options) {
  const run = await crosscheck(['review', ...args, ...DRY_RUN], options)
  expect(run).toMatchObject({ status: 0 })
  return JSON.parse(run.stdout)
}

test.each([
  [['--local', '--staged'], '', /cannot be used with/],
  [['-', '--pr', '3'], '', /either - or --pr/],
  [['--commit', 'HEAD', '--since', 'main'], '', /cannot be used with/],
  [['--pr', '0'], '', /number, from 1/],
  [['a.py', '--root', 'gone'], '', /gone is not a folder/],
  [['a.py', '--dry-run', '--format', 'sarif'], '', /text or json/],
  [['-', '--request', '-'], '{}', /both the code and the request/],
  [['--request', 'gone.json'], '', /cannot be read.*gone.json/],
  [['--request', '-'], '{"code":', /not JSON/],
  [['--request', '-'], '{"draft":"x","num_passes":"2"}', /num_passes/],
  [['--request', '-'], '{"code":"x","agents":[{}]}', /agents\.0\.name/],
  [['--request', '-'], '{"code":"x","mode":"PR-x"}', /mode: Give/],
  [['--request', '-'], '{"mode":"local-review"}', /nothing to review/],
])('review %j with input %j is wrong use', async (args, input, cause) => {
  const run = await crosscheck(['review', ...args], { cwd: scratchFolder({ 'a.py': CODE }), input })
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(cause) })
})

test('a dry run prints the plan and loads no model', async () => {
  expect(
    await planOf(['a.py', '--model', 'gone.gguf', '--effort', 'quick'], { cwd: scratchFolder({ 'a.py': CODE }) }),
  ).toEqual({
    files: [
      {
        path: 'a.py',
        status: 'file',
        language: 'python',
        domain: 'python',
        changed_lines: [1, 2, 3],
        removed_lines: 0,
      },
    ],
    skipped: [],
    agents: ['correctness', 'domain'],
    pieces: [[{ path: 'a.py', ranges: [{ line: 1, endLine: 3 }] }]],
  })
})

test('a request names its file and reviewers, and flags override it', async () => {
  const input = JSON.stringify({
    code: CODE,
    changedFiles: 'my src/a.py',
    domain: 'web',
    agents: [{ name: 'security' }],
  })
  expect(await planOf(['--request', '-', '--domain', 'trading'], { input })).toMatchObject({
    files: [{ path: 'my src/a.py', domain: 'trading' }],
    agents: ['security'],
  })
})

test('a test command or a model in a request is ignored, and said to be', async () => {
  const cwd = scratchFolder()
  const command = `touch ${join(cwd, 'ran')}`
  const input = JSON.stringify({ draft: CODE, task: null, model: 'gone.gguf', test: { command, cwd } })
  const run = await crosscheck(['review', '--request', '-', '--model', 'none', '--format', 'json'], { cwd, input })
  expect(run.stderr).toContain('Ignored in the request: model, test.')
  expect(JSON.parse(run.stdout).tests).toBeNull()
  expect(existsSync(join(cwd, 'ran'))).toBe(false)
})

test('git flags, and a request with a mode and no code, review the repository at the root', async () => {
  const root = scratchFolder({ 'staged.py': CODE })
  const git = (...args) => execFileSync('git', args, { cwd: root })
  git('init', '-q')
  git('add', '.')
  writeFileSync(join(root, 'untracked.py'), CODE)
  const paths = ({ files }) => files.map(({ path }) => path).sort()
  expect(paths(await planOf(['--staged', '--root', root]))).toEqual(['staged.py'])
  const input = JSON.stringify({ mode: 'local-review', projectRoot: root })
  expect(paths(await planOf(['--request', '-'], { input }))).toEqual(['staged.py', 'untracked.py'])
})

test("paths start from where npm was run, but only under this package's own script", async () => {
  const [cwd, INIT_CWD] = [scratchFolder({ 'a.py': 'x = 1\n' }), scratchFolder({ 'a.py': CODE })]
  const linesUnder = async (npm_package_name) => {
    const env = {
      INIT_CWD,
      npm_package_name,
      npm_lifecycle_event: 'review',
      npm_package_json: join(realpathSync(cwd), 'package.json'),
    }
    return (await planOf(['a.py'], { cwd, env })).files[0].changed_lines
  }
  expect(await linesUnder('crosscheck')).toEqual([1, 2, 3])
  expect(await linesUnder('another')).toEqual([1])
})

test("SKILL.md's request is taken as it stands", async () => {
  const [, input] = /<<'JSON'\n(.*?)\nJSON/s.exec(readFileSync(join(import.meta.dirname, '../../../SKILL.md'), 'utf8'))
  expect((await planOf(['--request', '-'], { input })).files).toMatchObject([{ path: 'pages.py' }])
})

test('a dry run tells an unread file from one that is skipped', async () => {
  const cwd = scratchFolder({
    'a.py': CODE,
    'old.py': Buffer.from('# caf\xe9 au lait\n', 'latin1'),
    'yarn.lock': 'a\n',
  })
  const { stdout } = await crosscheck(['review', '.', '--dry-run'], { cwd })
  expect(stdout).toContain('Skipped\n  yarn.lock  lock file\nUnread, so the review would be incomplete\n  old.py  ')
  const { skipped } = await planOf(['.'], { cwd })
  expect(skipped.filter(({ unread }) => unread)).toMatchObject([{ path: 'old.py' }])
})
