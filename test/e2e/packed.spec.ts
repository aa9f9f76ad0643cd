import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, test } from '@playwright/test'
import { socketPath } from '../../engine/service/app-socket/address'
import { starterPath } from '../../models/starter/starter'
import { temporaryRepository } from '../support/repository'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { edit, problem, report } from '../support/scripted-model'

/** A finished Crosscheck.app. Without one, the archive is packed here and started with the checkout's Electron. */
const APP = process.env.CROSSCHECK_TEST_APP

const FAULTS = {
  'shop.py': {
    code: 'def total(items):\n    return sum(items[:-1])\n',
    wrong: 'items[:-1]',
    program: 'from shop import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n',
  },
  'cart.js': {
    code: 'export function count(items) {\n  return items.slice(1).length\n}\n',
    wrong: 'items.slice(1)',
    program: `import assert from 'node:assert/strict'\nimport { count } from './cart.js'\n\ntest('counts', () => assert.equal(count([1]), 1))\n`,
  },
}
const QUICK = ['--effort', 'quick', '--passes', '1', '--format', 'json']

let packed: string
let launch: string[]
test.beforeAll(() => {
  // Outside the checkout, whose node_modules would supply whatever the app lacks.
  packed = mkdtempSync(join(tmpdir(), 'crosscheck packed-'))
  if (!APP) execFileSync('node', ['scripts/package/pack-here.js', packed])
  launch = APP
    ? [join(APP, 'Contents/MacOS/Crosscheck')]
    : [createRequire(import.meta.url)('electron'), join(packed, 'app.asar')]
})
test.afterAll(() => rmSync(packed, { recursive: true, force: true }))

let project: ReturnType<typeof temporaryRepository>
let env: Record<string, string>
let cleanUps: (() => unknown)[]
test.beforeEach(() => {
  project = temporaryRepository({ 'README.md': 'A shop.\n' })
  const { OPENCLAW_LLM_ENDPOINT, NODE_PATH, ...inherited } = process.env
  // Chromium's sandbox refuses to start as root.
  const asRoot = process.getuid() === 0 && { ELECTRON_DISABLE_SANDBOX: '1' }
  env = { ...inherited, ...asRoot, CROSSCHECK_HOME: join(project.outside, 'data') }
  mkdirSync(join(env.CROSSCHECK_HOME, 'models'), { recursive: true })
  symlinkSync(starterPath(), join(env.CROSSCHECK_HOME, 'models', basename(starterPath())))
  cleanUps = [project.remove]
})
test.afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
})

async function run([program, ...args]: string[], input = '') {
  const child = spawn(program, args, { cwd: project.root, env })
  child.stdin.end(input)
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { stdout, stderr, status }
}
const command = (...args: string[]) => [...launch, '--command', '--', ...args]

/** A model that finds the fault in this file, reproduces it and mends it. */
async function modelFor(file: keyof typeof FAULTS) {
  const { code, wrong, program } = FAULTS[file]
  project.write({ [file]: code })
  const server = await scriptedEndpoint({
    review: () => report(problem({ title: 'Off by one', file, quote: wrong })),
    prove: () => ({ reason: 'Every item counts.', program }),
    edit: () => edit([wrong, 'items']),
  })
  cleanUps.push(server.close)
  return { server, flags: ['--endpoint', server.url, '--trust-model'] }
}

/** The fuses turn off the inspector, so Playwright cannot attach. The app listens only once its page has loaded. */
async function openWindow() {
  const args = [...launch.slice(1), `--user-data-dir=${join(project.outside, 'profile')}`]
  const app = spawn(launch[0], args, { cwd: project.outside, env, stdio: ['ignore', 'ignore', 'inherit'] })
  const exited = once(app, 'exit')
  cleanUps.push(() => app.kill('SIGKILL') && exited)
  await expect.poll(() => existsSync(socketPath(env.CROSSCHECK_HOME)), { timeout: 60_000 }).toBe(true)
}

for (const file of ['shop.py', 'cart.js'] as const) {
  test(`the sandbox passes its self-test, and reproduces a fault in ${file}`, async () => {
    const { flags } = await modelFor(file)
    const { stdout, stderr, status } = await run(command('review', file, '--prove', ...flags, ...QUICK))
    expect(status, stderr).toBe(1)
    const [{ reproduction }] = JSON.parse(stdout).findings
    expect(reproduction, stdout).toMatchObject({
      outcome: 'reproduced',
      before: { outcome: 'failed' },
      after: { outcome: 'passed' },
    })
  })
}

test("the MCP server reviews a change, and a child process finds the change's callers", async () => {
  project.commit({
    // Reviewers are shown the callers of a function whose signature changes.
    'shop.py': 'def total(items, tax=0):\n    return sum(items) + tax\n',
    'till.py': 'from shop import total\n\ndef amount_due(basket):\n    return total(basket)\n',
  })
  const { server, flags } = await modelFor('shop.py')
  const [program, ...args] = command('mcp', ...flags)
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command: program, args, cwd: project.root, env }))
  cleanUps.push(() => client.close())
  const { content } = await client.callTool({ name: 'review_change', arguments: { effort: 'quick', passes: 1 } })
  expect(JSON.parse(content[0].text)).toMatchObject({
    verdict: 'CHANGES REQUESTED',
    findings: [{ file: 'shop.py', line: 2 }],
  })
  expect(JSON.stringify(server.requests)).toContain('return total(basket)')
})

test('the hook starts the app, whose analysers stop a commit', async () => {
  expect(await run(command('hook', 'install'))).toMatchObject({ status: 0 })
  project.write({ 'shop.py': 'def total(prices):\n    return sum(pricse)\n' })
  project.git('add', 'shop.py')
  const commit = await run(['git', '-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '-m', 'Add'])
  expect(commit).toMatchObject({ status: 1, stderr: expect.stringMatching(/BLOCKER.*pricse/s) })
})

test("the window opens, and its child processes find a paste's language and its fault", async () => {
  await openWindow()
  const paste = readFileSync('examples/orders.py', 'utf8')
  const { stdout, stderr } = await run(command('review', '-', '--model', 'none', '--format', 'json'), paste)
  expect(stderr).toContain('Handed to the Crosscheck app')
  expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining({ file: 'paste.py', rule: 'ruff/S608' }))
})

test('the doctor loads the starter model', async () => {
  const { stdout, stderr, status } = await run(command('doctor', '--model', 'starter'))
  expect(status, stdout + stderr).toBe(0)
  expect(stdout).toMatch(/^Sandbox: +It passed its self-test\.$/m)
  expect(stdout).toMatch(/^Prompt speed: +[\d.]+ tokens\/s/m)
  if (process.platform === 'darwin') expect(stdout).toMatch(/^Back end: +metal$/m)
})

test('the window loads the starter model, and reviews with it', async () => {
  test.skip(!APP, 'A whole review by the starter is slow, and starter.spec.ts has one.')
  test.setTimeout(600_000)
  await openWindow()
  project.write({ 'shop.py': FAULTS['shop.py'].code })
  const { stdout, stderr } = await run(command('review', 'shop.py', '--model', 'starter', '--trust-model', ...QUICK))
  expect(stderr).toContain('Handed to the Crosscheck app')
  expect(JSON.parse(stdout).usage.output_tokens, stdout).toBeGreaterThan(0)
})
