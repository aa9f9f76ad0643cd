import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { _electron, test as base, type ElectronApplication, expect, type Locator, type Page } from '@playwright/test'
import { channel } from '../../electron/channels'
import { starterPath } from '../../models/starter/starter'
import { type MockHub, startMockHub } from '../support/mock-hub'

interface Fixtures {
  /** The id in use at launch. Null is a first run. */
  model: string | null
  home: string
  hub: MockHub
  app: ElectronApplication
  window: Page
}

/** Real Electron with a profile, a data folder and a hub of its own. Any error in the page fails the test. */
export const test = base.extend<Fixtures>({
  model: ['starter', { option: true }],
  home: async ({ model }, use, info) => {
    const home = info.outputPath('home')
    mkdirSync(join(home, 'models'), { recursive: true })
    if (model === 'starter') symlinkSync(starterPath(), join(home, 'models', basename(starterPath())))
    if (model) writeFileSync(join(home, 'settings.json'), JSON.stringify({ version: 1, model }))
    await use(home)
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  hub: async ({}, use) => {
    const hub = await startMockHub()
    await use(hub)
    await hub.close()
  },
  app: async ({ home, hub }, use, info) => {
    const { OPENCLAW_LLM_ENDPOINT, HF_TOKEN, ...env } = process.env
    const app = await _electron.launch({
      args: ['.', `--user-data-dir=${info.outputPath('profile')}`],
      env: { ...env, CROSSCHECK_HOME: home, HF_ENDPOINT: hub.url, HF_HOME: join(home, 'huggingface') },
    })
    await use(app)
    await app.close()
  },
  window: async ({ app }, use) => {
    const window = await app.firstWindow()
    const errors = []
    window.on('pageerror', (error) => errors.push(error))
    await expect(region(window, 'Model')).toBeVisible()
    await use(window)
    expect(errors).toEqual([])
  },
})

export const editor = (window: Page) => window.getByRole('textbox', { name: 'Code to review' })
export const region = (window: Page, name: string) => window.getByRole('region', { name, exact: true })
export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true })

/** An entry among the files and findings. */
export const listed = (window: Page, name: string) => region(window, 'Files and findings').getByRole('button', { name })

export const row = (window: Page, name: string | RegExp) => window.getByRole('listitem', { name, exact: true })

/** Sends the page what the main process would. */
export const push = (app: ElectronApplication, name, payload) =>
  app.evaluate(
    ({ BrowserWindow }, { name, payload }) => BrowserWindow.getAllWindows()[0].webContents.send(name, payload),
    { name: channel(name), payload },
  )

/** Plays a review's events to the page, a batch at a time. */
export function sender(app: ElectronApplication) {
  const start = Date.now() - 45_000
  let sequence = 0
  const stamped = (body) => ({ ...body, review: 'scripted', sequence: ++sequence, at: start + sequence * 1000 })
  return (bodies) => push(app, 'events', bodies.map(stamped))
}

/** Waits for the item to be enabled, since `click` works on one that is not. */
export async function menu(app: ElectronApplication, id: string) {
  await expect.poll(() => enabledInMenu(app, [id])).toEqual([id])
  await app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id)
}

export const enabledInMenu = (app: ElectronApplication, ids: string[]) =>
  app.evaluate(({ Menu }, ids) => ids.filter((id) => Menu.getApplicationMenu().getMenuItemById(id).enabled), ids)

/** The next native dialogs answer with this path. */
export const willPick = (app: ElectronApplication, path: string) =>
  app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: path })
  }, path)

export async function paste(app: ElectronApplication, window: Page, text: string) {
  await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), text)
  await editor(window).focus()
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.paste())
  await expect(button(window, 'Review')).toBeEnabled()
}

export async function drop(window: Page, ...files: string[]) {
  const session = await window.context().newCDPSession(window)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files, dragOperationsMask: 1 }
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data })
  }
}

/** Saves a screenshot in each theme, at a large and at the smallest size, and checks both themes with axe. */
export async function inspect(window: Page, name: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await window.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    for (const size of [
      { width: 900, height: 600 },
      { width: 1440, height: 900 },
    ]) {
      await window.setViewportSize(size)
      await window.screenshot({
        path: test.info().outputPath(`${name}-${colorScheme}-${size.width}.png`),
        animations: 'disabled',
      })
    }
    const { violations } = await new AxeBuilder({ page: window }).setLegacyMode().analyze()
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect
      .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}, ${colorScheme}, ${id}: ${html}`)))
      .toEqual([])
  }
}

/** The app once more on the same data folder, after a test has quit or killed the first. The test closes it. */
export function launchAgain(home, info) {
  const { OPENCLAW_LLM_ENDPOINT, ...env } = process.env
  return _electron.launch({
    args: ['.', `--user-data-dir=${info.outputPath('second-profile')}`],
    env: { ...env, CROSSCHECK_HOME: home },
  })
}
