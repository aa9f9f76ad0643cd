import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import manifest from '../../package.json' with { type: 'json' }
import { passingTheCheck } from '../support/fit-script'
import { temporaryRepository } from '../support/repository'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { problem, report } from '../support/scripted-model'
import { button, inspect, menu, region, test, willPick } from './app'

const CODE = 'def total(prices):\n    return prices[0] - prices[1]\n'
const TITLE = 'Subtracts the second price'
const REVIEWED = { timeout: 60_000 }

test.use({
  model: null,
  home: async ({ home }, use) => {
    const found = report(problem({ title: TITLE, file: 'total.py', quote: 'return prices[0] - prices[1]' }))
    const server = await scriptedEndpoint(
      passingTheCheck({ review: ({ shared }) => (shared.includes('sum(prices)') ? report() : found) }),
    )
    const settings = { version: 1, model: 'endpoint', endpoint: { url: server.url, model: 'scripted' } }
    writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
    await use(home)
    await server.close()
  },
})

test('a commit in a watched repository shows up reviewed, and a later one mends it', async ({ app, window, home }) => {
  test.slow()
  const { root, commit, remove } = temporaryRepository({ 'README.md': 'A shop.\n' })
  await app.evaluate(({ dialog, Notification, powerMonitor }) => {
    globalThis.told = []
    dialog.showMessageBox = async (_, { detail }) => ({ response: globalThis.told.push(detail) === 1 ? 1 : 0 })
    powerMonitor.isOnBatteryPower = () => false
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.told.push(this.title)
    }
  })
  const told = () => app.evaluate(() => globalThis.told)
  const commits = region(window, 'Reviews of project')
  await willPick(app, root)
  await menu(app, 'open-repository')
  await button(window, 'Watch this repository').click()
  await expect.poll(told).toEqual([expect.stringContaining('The model in use is at http://127.0.0.1')])
  expect(await window.evaluate(() => crosscheck.watched())).toEqual({ ok: true, value: [] })
  await button(window, 'Watch this repository').click()
  await expect(commits).toContainText('Your next commit will be reviewed.')
  await inspect(window, 'watching')

  const terminal = spawn(process.execPath, [manifest.bin.crosscheck, 'watch', root], {
    env: { PATH: process.env.PATH, CROSSCHECK_HOME: home },
  })
  try {
    let printed = ''
    for (const stream of [terminal.stdout, terminal.stderr]) stream.on('data', (text) => (printed += text))
    await expect.poll(() => printed, REVIEWED).toContain('is sent to http://127.0.0.1')

    commit({ 'total.py': CODE }, 'Add up the basket')
    const first = commits.getByRole('button', { name: 'Add up the basket' })
    await expect(first).toContainText('1 blocker open', REVIEWED)
    await expect.poll(() => printed).toContain(`BLOCKER total.py:2 ${TITLE}`)
    await first.click()
    await expect(window.getByRole('main')).toContainText(TITLE)
    await inspect(window, 'blocker')

    commit({ 'total.py': 'def total(prices):\n    return sum(prices)\n' }, 'Sum the prices')
    await expect(first).toContainText('1 finding mended', REVIEWED)
    await expect.poll(() => printed).toContain('1 finding mended, 0 still open')
    expect((await told()).slice(2)).toEqual([expect.stringMatching(/^1 blocker in commit \w{7}$/)])
    expect((await window.evaluate(() => crosscheck.reviews({}))).value.reviews).toHaveLength(2)
    terminal.kill('SIGINT')
    expect(await once(terminal, 'exit')).toEqual([0, null])

    await button(window, 'Stop watching project').click()
    await expect(button(window, 'Stop watching project')).toBeHidden()
    await expect(commits.getByRole('listitem')).toHaveCount(2)
  } finally {
    terminal.kill()
    remove()
  }
})
