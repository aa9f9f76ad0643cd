import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { TestRunner } from '../../../engine/workspace/running/test-runner'
import { Workspace } from '../../../engine/workspace/workspace'
import { scratchFolder } from '../../support/command'

const { signal } = new AbortController()
const hasPython = spawnSync('python3', ['--version']).status === 0
afterEach(() => vi.unstubAllEnvs())

const onDisk = (folder, path, mark = null) => ({ path, text: 'old', disk: { path: join(folder, path), mark } })

async function runnerOf(command, cwd, files = [], seconds = 60) {
  const runner = await TestRunner.open({ command, cwd, seconds }, files, signal)
  onTestFinished(() => runner.dispose())
  const rewriting = ([file, insert]) => ({ file, splices: [{ from: 0, to: 'old'.length, insert }] })
  return (texts = {}, stop = signal) =>
    runner.run(Workspace.over(files, null).withEdits(Object.entries(texts).map(rewriting)), stop)
}

test('the command runs in the same subfolder of a copy of the repository, and each run starts clean', async () => {
  const root = scratchFolder({ '.git/HEAD': '', 'top.txt': 'top ', 'app/a.txt': 'old' })
  const cwd = join(root, 'app')
  const command = `cat ../top.txt a.txt; echo; pwd; ls; echo x | tee left ../top.txt >/dev/null; grep -q new ${cwd}/a.txt`
  const run = await runnerOf(command, cwd, [onDisk(cwd, 'a.txt')])
  expect(await run({ 'a.txt': 'new' })).toMatchObject({ outcome: 'passed', output: 'top new\napp\na.txt' })
  expect(await run()).toMatchObject({ outcome: 'failed', output: 'top old\napp\na.txt' })
  expect([readdirSync(cwd), readFileSync(join(root, 'top.txt'), 'utf8')]).toEqual([['a.txt'], 'top '])
})

test("nothing reaches the user's files through a link", async () => {
  const outside = scratchFolder({ 'far.txt': 'old', 'lib/b.txt': 'old' })
  const root = scratchFolder({ 'near.txt': 'old' })
  const links = { 'a.txt': join(outside, 'far.txt'), lib: join(outside, 'lib'), 'c.txt': join(root, 'near.txt') }
  for (const [name, target] of Object.entries({ ...links, dangling: join(outside, 'none'), loop: '.' })) {
    symlinkSync(target, join(root, name))
  }
  const files = ['a.txt', 'lib/b.txt', 'c.txt'].map((path) => onDisk(root, path))
  const run = await runnerOf('cat a.txt lib/b.txt near.txt; tee a.txt lib/b.txt c.txt dangling', root, files)
  expect((await run({ 'a.txt': 'A', 'lib/b.txt': 'B', 'c.txt': 'C' })).output).toBe('ABC')
  expect(files.map(({ disk }) => readFileSync(disk.path, 'utf8'))).toEqual(['old', 'old', 'old'])
  expect(existsSync(join(outside, 'none'))).toBe(false)
})

test("installed packages resolve, and a workspace's own package is the edited one", async () => {
  const root = scratchFolder({
    'node_modules/dep/index.js': 'module.exports = "dep"',
    'node_modules/@own/.keep': '',
    'own/index.js': '',
    '.venv/pyvenv.cfg': 'venv',
  })
  symlinkSync('../../own', join(root, 'node_modules/@own/own'))
  const command = `"${process.execPath}" -p 'require("dep") + require("@own/own")'; cat .venv/pyvenv.cfg`
  const run = await runnerOf(command, root, [onDisk(root, 'own/index.js')])
  expect((await run({ 'own/index.js': 'module.exports = " edited"' })).output).toBe('dep edited\nvenv')
})

test.skipIf(!hasPython)('Python imports each edit, whatever is installed or compiled', async () => {
  const root = scratchFolder({ 'src/shop/__init__.py': 'n = 0' })
  const command = `python3 -c 'import sys; sys.path.append("${root}/../${root.split('/').at(-1)}/src"); import shop; print(shop.n)'`
  const run = await runnerOf(command, root, [onDisk(root, 'src/shop/__init__.py')])
  for (const n of ['1', '2']) expect((await run({ 'src/shop/__init__.py': `n = ${n}` })).output).toBe(n)
})

test('files elsewhere are tested in their own folder, in their own encoding; a paste has its name', async () => {
  const elsewhere = scratchFolder({ 'a.txt': 'old', 'b.txt': '' })
  const run = await runnerOf('ls; od -An -tx1 a.txt | tr -d " "', scratchFolder(), [
    onDisk(elsewhere, 'a.txt', 'utf-16be'),
  ])
  expect((await run({ 'a.txt': 'A' })).output).toBe('a.txt\nb.txt\nfeff0041')
  const pasted = await runnerOf('cat p.py', elsewhere, [{ path: '../../p.py', text: 'pasted' }])
  expect((await pasted()).output).toBe('pasted')
})

test('the home folder, and one of gigabytes, are refused', async () => {
  const [home, large] = [scratchFolder(), scratchFolder({ data: '' })]
  vi.stubEnv('HOME', home)
  truncateSync(join(large, 'data'), 3 * 1024 ** 3)
  await expect(runnerOf('true', home)).rejects.toThrow('is your home folder')
  await expect(runnerOf('true', large)).rejects.toThrow('over 2 GiB')
})

test.each(['limit', 'stop'])('a %s ends the whole process group', async (cause) => {
  const pidFile = join(scratchFolder(), 'pid')
  const run = await runnerOf(`sleep 100 & echo $! > ${pidFile}; wait`, scratchFolder(), [], cause === 'limit' ? 1 : 60)
  const stop = new AbortController()
  const running = run({}, stop.signal).catch((reason) => ({ outcome: reason }))
  await expect.poll(() => readFileSync(pidFile, 'utf8'), { timeout: 20_000 }).toMatch(/\d/)
  if (cause === 'stop') stop.abort('stopped')
  expect((await running).outcome).toBe(cause === 'limit' ? 'timed-out' : 'stopped')
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8').trim()]).stdout.toString()
  await expect.poll(state, { timeout: 20_000 }).toMatch(/^(Z|$)/)
})

test('it gets no input and no key, its output is bounded, and a missing command is an error', async () => {
  vi.stubEnv('CROSSCHECK_ENDPOINT_KEY', 'secret')
  const run = await runnerOf('cat; seq 200000; echo "key=$CROSSCHECK_ENDPOINT_KEY"', scratchFolder())
  const { output } = await run()
  expect([output.length, output.slice(-11)]).toEqual([4000, '200000\nkey='])
  expect((await (await runnerOf('no-such-test-runner', scratchFolder()))()).outcome).toBe('error')
})
