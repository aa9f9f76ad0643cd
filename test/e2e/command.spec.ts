import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect } from '@playwright/test'
import { loopbackEndpoint } from '../support/scripted-endpoint'
import { menu, region, test } from './app'

test.use({ model: null })

test('the menu installs a command that reviews, with the app open or closed', async ({ app, window, home }, info) => {
  const command = info.outputPath("it's on the path", 'crosscheck')
  await app.evaluate(({ dialog }, folder) => {
    process.env.CROSSCHECK_BIN = folder
    globalThis.said = []
    // The first question is answered with Cancel.
    dialog.showMessageBox = async (_window, { message }) => ({ response: said.push(message) === 1 ? 1 : 0 })
  }, info.outputPath("it's on the path"))
  const said = () => app.evaluate(() => globalThis.said)
  const question = 'Install the crosscheck command?'

  await menu(app, 'install-command')
  await expect.poll(said).toEqual([question])
  expect(existsSync(command)).toBe(false)
  await menu(app, 'install-command')
  await expect.poll(said).toEqual([question, question, 'The command is installed.'])

  const start = (args, input = '') => {
    // Chromium's sandbox refuses to start as root, which is why Playwright launches without it too.
    const env = {
      ...process.env,
      ELECTRON_DISABLE_SANDBOX: '1',
      OPENCLAW_LLM_ENDPOINT: undefined,
      CROSSCHECK_HOME: home,
    }
    const child = spawn(command, ['review', '--format', 'json', ...args], { cwd: info.outputPath(), env })
    child.stdin.end(input)
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    return { child, ended: ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })) }
  }
  const expectInjection = ({ stdout, stderr, status }) => {
    expect(status, stderr).toBe(1)
    expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining({ rule: 'ruff/S608', line: 10 }))
  }
  copyFileSync('examples/orders.py', info.outputPath('my orders.py'))

  expectInjection(await start(['my orders.py', '--model', 'none']).ended)
  await expect(region(window, 'Verdict')).toContainText('Changes requested')

  await app.close()
  expectInjection(await start(['my orders.py', '--model', 'none']).ended)
  const piped = await start(['-', '--model', 'none'], '#!/usr/bin/env python\ndef add(x, to=[]):\n    to.append(x)\n')
    .ended
  expect(JSON.parse(piped.stdout).findings).toMatchObject([{ rule: 'ruff/B006' }])
  expect(await start(['gone.py']).ended).toMatchObject({ status: 2, stderr: expect.stringContaining('gone.py') })

  // Left to itself, Electron takes Ctrl-C for a quit with status 0, which here means "approved".
  const silent = await loopbackEndpoint(() => {})
  const stopped = start(['-', '--endpoint', silent.url, '--trust-model'], 'a = 1\n')
  await expect.poll(() => silent.requests.length).toBeGreaterThan(0)
  stopped.child.kill('SIGINT')
  const { status, stdout } = await stopped.ended
  await silent.close()
  expect([status, JSON.parse(stdout).verdict]).toEqual([3, 'INCOMPLETE'])
})
