import AxeBuilder from '@axe-core/playwright'
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test'

/** Real Electron with a profile of its own. Any error in the page fails the test. */
export const test = base.extend<{ model: string; app: ElectronApplication; window: Page }>({
  model: ['starter', { option: true }],
  app: async ({ model }, use, info) => {
    const app = await _electron.launch({
      args: ['.', `--user-data-dir=${info.outputPath('profile')}`],
      env: { ...process.env, CROSSCHECK_MODEL: model },
    })
    await use(app)
    await app.close()
  },
  window: async ({ app }, use) => {
    const window = await app.firstWindow()
    const errors = []
    window.on('pageerror', (error) => errors.push(error))
    await expect(window.getByRole('region', { name: 'Model' })).toBeVisible()
    await use(window)
    expect(errors).toEqual([])
  },
})

export const editor = (window: Page) => window.getByRole('textbox', { name: 'Code to review' })
export const region = (window: Page, name: string) => window.getByRole('region', { name, exact: true })
export const button = (window: Page, name: string) => window.getByRole('button', { name, exact: true })

export async function paste(app: ElectronApplication, window: Page, text: string) {
  await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), text)
  await editor(window).focus()
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.paste())
  await expect(button(window, 'Review')).toBeEnabled()
}

export async function drop(window: Page, path: string) {
  const session = await window.context().newCDPSession(window)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files: [path], dragOperationsMask: 1 }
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
