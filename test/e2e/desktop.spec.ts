import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect } from '@playwright/test'
import electron from 'electron'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { report } from '../support/scripted-model'
import { editor, enabledInMenu, menu, region, test } from './app'

test.use({ model: null })

test('the Dock and a second instance open files in the one window', async ({ app, window, home }, info) => {
  const dropOnDock = (path) =>
    app.evaluate(({ app }, path) => app.emit('open-file', { preventDefault() {} }, path), path)
  await dropOnDock(info.outputPath('gone.py'))
  await expect(window.getByRole('alert')).toContainText('gone.py')
  await dropOnDock(resolve('examples/orders.py'))
  await expect(editor(window)).toContainText('PAGE_SIZE')

  writeFileSync(info.outputPath('second.py'), 'from_the_second = 2\n')
  const args = [resolve('.'), `--user-data-dir=${info.outputPath('profile')}`, '--no-sandbox', 'second.py']
  const second = spawn(electron, args, {
    cwd: info.outputPath(),
    env: { ...process.env, CROSSCHECK_HOME: home },
    stdio: 'ignore',
    timeout: 30_000,
  })
  expect(await once(second, 'exit')).toEqual([0, null])
  for (const name of ['orders.py', 'second.py'])
    await expect(window.getByRole('button', { name: new RegExp(`^Remove .*${name}$`) })).toBeVisible()
  expect(app.windows()).toHaveLength(1)
})

test('appearance, editor and bounds are kept, and a new window gets them', async ({ app, window, home }) => {
  await menu(app, 'show-settings')
  await window.getByRole('radio', { name: 'Dark' }).check()
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark')
  await window.getByRole('combobox', { name: 'Editor' }).selectOption('zed')
  const bounds = { x: 40, y: 50, width: 950, height: 650 }
  await app.evaluate(({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds), bounds)
  await expect
    .poll(() => JSON.parse(readFileSync(join(home, 'desktop.json'), 'utf8')))
    .toMatchObject({ version: 1, appearance: 'dark', editor: 'zed', bounds })

  await app.evaluate(({ app, BrowserWindow }) => {
    app.removeAllListeners('window-all-closed').on('window-all-closed', () => {})
    BrowserWindow.getAllWindows()[0].destroy()
  })
  await expect.poll(() => enabledInMenu(app, ['new-review', 'search-history'])).toEqual(['new-review'])
  const [reopened] = await Promise.all([app.waitForEvent('window'), menu(app, 'show-settings')])
  await expect(reopened.getByRole('combobox', { name: 'Editor' })).toHaveValue('zed')
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toMatchObject({
    width: 950,
    height: 650,
  })
})

test('a review holds the Dock and keeps the machine awake, and notifies when it ends unseen', async ({
  app,
  window,
}) => {
  let release: () => void
  const held = new Promise((resolve) => {
    release = resolve
  })
  const server = await scriptedEndpoint({ review: () => held.then(() => report()) })
  await app.evaluate(({ BrowserWindow, Notification, powerSaveBlocker }) => {
    const system = { progress: -1, awake: 0, notifications: [] }
    globalThis.system = system
    Object.assign(BrowserWindow.getAllWindows()[0], {
      isFocused: () => false,
      setProgressBar: (progress) => Object.assign(system, { progress }),
    })
    Object.assign(powerSaveBlocker, { start: () => ++system.awake, stop: () => --system.awake })
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      system.notifications.push(this)
    }
  })
  const system = () =>
    app.evaluate(() => {
      const { progress, awake, notifications } = globalThis.system
      return { hasBar: progress > 0, awake, titles: notifications.map(({ title }) => title) }
    })
  const start = (text) =>
    window.evaluate(
      async (text) => (await crosscheck.startReview({ input: { kind: 'paste', text }, trustModel: true })).value,
      text,
    )
  await window.evaluate(async (url) => {
    await crosscheck.setEndpoint({ settings: { url } })
    await crosscheck.chooseModel({ id: 'endpoint' })
  }, server.url)

  const stopped = await start('a = 1\n')
  await expect.poll(system).toEqual({ hasBar: true, awake: 1, titles: [] })
  await window.evaluate((review) => crosscheck.stopReview(review), stopped)
  await expect.poll(system).toEqual({ hasBar: false, awake: 0, titles: [] })

  release()
  await start('b = 2\n')
  await expect.poll(system).toEqual({ hasBar: false, awake: 0, titles: ['Review finished: approved'] })
  await menu(app, 'show-settings')
  await expect(region(window, 'Verdict')).toBeHidden()
  await app.evaluate(() => globalThis.system.notifications[0].emit('click'))
  await expect(region(window, 'Verdict')).toContainText('Approved')
  await server.close()
})
