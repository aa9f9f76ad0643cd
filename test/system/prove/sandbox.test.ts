import { once } from 'node:events'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { runCommand } from '../../../platform/run-command'
import { runSandboxed } from '../../../platform/sandbox/sandbox'
import { breachesOf, whyNoSandbox } from '../../../platform/sandbox/self-test'
import { scratchFolder } from '../../support/command'
import { proveWith } from '../../support/proving'

const { signal } = new AbortController()
afterEach(() => vi.unstubAllEnvs())

/** Each guard is tried with and without the sandbox, to show that its test can fail. */
const bare = (command, { folder, cwd = folder, seconds = 20 }) =>
  runCommand(command, { cwd, env: process.env, seconds, signal })
const confined = (command, more) => runSandboxed(command, { cwd: more.folder, seconds: 20, signal, ...more })
async function bothWays(command, more = {}) {
  const run = async (how) => (await how(command, { folder: scratchFolder(), ...more })).output.trim()
  return { confined: await run(confined), bare: await run(bare) }
}

test('it cannot connect, even to this machine', async () => {
  const server = createServer((socket) => socket.end('answered'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  const outputs = await bothWays(`bash -c 'cat < /dev/tcp/127.0.0.1/${server.address().port}' 2>/dev/null`)
  expect(outputs).toEqual({ confined: '', bare: 'answered' })
})

test('it writes only in its own folder, even where it may read', async () => {
  const other = scratchFolder()
  const outputs = await bothWays(`touch own && echo own; touch ${other}/new 2>/dev/null && echo other`, {
    readable: [other],
  })
  expect(outputs).toEqual({ confined: 'own', bare: 'own\nother' })
})

test('it reads nothing of the home folder but its toolchain', async () => {
  const [home, temporary] = [scratchFolder({ 'notes.txt': 'private\n', 'tools/tool.txt': 'tool\n' }), scratchFolder()]
  vi.stubEnv('HOME', home)
  // Otherwise the home folder would be closed as a part of the temporary one.
  vi.stubEnv('TMPDIR', temporary)
  const outputs = await bothWays(`cat ${home}/tools/tool.txt ${home}/notes.txt 2>/dev/null`, {
    readable: [join(home, 'tools')],
  })
  expect(outputs).toEqual({ confined: 'tool', bare: 'tool\nprivate' })
})

test("it gets nothing of the user's environment", async () => {
  vi.stubEnv('SHOP_TOKEN', 'private')
  expect(await bothWays('echo $SHOP_TOKEN')).toEqual({ confined: '', bare: 'private' })
})

test('it is killed at its time limit, with a child that has left its group', async () => {
  const folder = scratchFolder()
  const child = `perl -e 'use POSIX; setsid; for (1..400) { open F, ">>beat"; print F "."; close F; select undef, undef, undef, 0.05 }'`
  const run = await runSandboxed(`${child} & sleep 60`, { folder, cwd: folder, seconds: 4, signal })
  const beats = readFileSync(join(folder, 'beat'), 'utf8')
  await delay(300)
  expect([run.outcome, readFileSync(join(folder, 'beat'), 'utf8')]).toEqual(['timed-out', beats])
})

test('it is killed at its memory limit', async () => {
  const hoard = `perl -e '$ballast = "x" x 100e6; sleep 2; print "kept"'`
  expect(await bothWays(hoard, { memoryBytes: 50 * 2 ** 20 })).toEqual({
    confined: expect.stringMatching(/over 50 MiB of memory\.$/),
    bare: 'kept',
  })
})

test('the self-test passes here, and names each guard that is missing', async () => {
  expect(await whyNoSandbox()).toBeNull()
  vi.stubEnv('HOME', scratchFolder({ 'notes.txt': '' }))
  const unguarded = (command, setting) =>
    bare(
      command
        .replace('sleep 5', '')
        .replace(/^(\s*)for (.*) &$/m, `$1perl -MPOSIX -e 'setsid; exec @ARGV' sh -c 'for $2' &`),
      setting,
    )
  expect(await breachesOf(unguarded)).toHaveLength(7)
})

const QUOTE = '    return sum(items[:-1])'
const READER = `import os
from shop import total
total([])
for path in ['.env', 'deploy/id_rsa', '..linked/notes.txt', 'ROOT/.env', 'ROOT/shop.py', 'public.txt']:
    if os.path.exists(path):
        print('read', open(path).read())
`

function projectWithSecrets() {
  const cwd = scratchFolder({
    'shop.py': `def total(items):\n${QUOTE}\n`,
    '.env': 'env',
    'deploy/id_rsa': 'key',
    'public.txt': 'public',
  })
  symlinkSync(scratchFolder({ 'notes.txt': 'notes' }), join(cwd, '..linked'))
  // Otherwise the project would be closed as a part of the temporary folder.
  vi.stubEnv('TMPDIR', scratchFolder())
  return { cwd, input: { kind: 'paths', cwd, paths: ['shop.py'] } }
}

test("a reproduction reads neither the project's secret files, nor what its links lead to", async () => {
  const { cwd, input } = projectWithSecrets()
  const { proof } = await proveWith(input, { quote: QUOTE, programs: READER.replaceAll('ROOT', cwd) }, { root: cwd })
  expect(proof.before.output).toBe('read public')
})

test('the test command runs in the sandbox when proving, and as before otherwise', async () => {
  const { cwd, input } = projectWithSecrets()
  const run = async (prove) => {
    const test = { command: 'python3 -c "import shop"; cat public.txt .env 2>/dev/null; true', cwd }
    return (await proveWith(input, { quote: QUOTE, programs: '' }, { root: cwd, test, prove })).result.tests.before
      .output
  }
  expect([await run(true), await run(false)]).toEqual(['public', 'publicenv'])
})

test('without a sandbox nothing runs, and the review says why', async () => {
  vi.resetModules()
  vi.doMock('../../../platform/sandbox/sandbox', async (original) => ({
    ...(await original()),
    runSandboxed: async (command, setting) => bare(command.replace('sleep 5', ''), setting),
  }))
  onTestFinished(() => vi.doUnmock('../../../platform/sandbox/sandbox'))
  const fresh = await import('../../support/proving')
  const { cwd, input } = projectWithSecrets()
  const marker = join(scratchFolder(), 'ran')
  const request = { root: cwd, test: { command: `touch ${marker}`, cwd } }
  const { proof, result } = await fresh.proveWith(input, { quote: QUOTE, programs: `open('${marker}', 'w')` }, request)
  expect(proof).toEqual({
    outcome: 'not run',
    reason: expect.stringMatching(/failed its self-test: a program could read/),
  })
  expect(result.caveats).toEqual([expect.stringMatching(/^Nothing was run/)])
  expect(existsSync(marker)).toBe(false)
})
