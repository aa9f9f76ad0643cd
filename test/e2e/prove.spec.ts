import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { passingTheCheck } from '../support/fit-script'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { edit, problem, report } from '../support/scripted-model'
import { button, inspect, listed, paste, region, test, willPick } from './app'

test.use({ model: null })

const [WRONG, RIGHT] = ['return sum(items[:-1])', 'return sum(items)']
const CODE = `def total(items):\n    """Adds up the prices."""\n    ${WRONG}\n`
const TITLE = 'The last item is left out'
const RED = 'from paste import total\n\ndef test_total():\n    assert total([1, 2]) == 3, total([1, 2])\n'
const writes = (program, reason = 'The last item counts.') => ({ reason, program })

let server: Awaited<ReturnType<typeof scriptedEndpoint>>
test.afterEach(() => server?.close())

async function pasteFor(app, window, home, prove) {
  server = await scriptedEndpoint(
    passingTheCheck({
      review: ({ shared }) => (shared.includes(RIGHT) ? report() : report(problem({ title: TITLE, quote: WRONG }))),
      edit: () => edit([WRONG, RIGHT]),
      prove,
    }),
  )
  const settings = { version: 1, model: 'endpoint', endpoint: { url: server.url } }
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
  await window.reload()
  await expect(region(window, 'Model')).toContainText('Local server')
  await paste(app, window, CODE)
}

const card = (window) => listed(window, TITLE)
const proveSwitch = (window) => window.getByRole('checkbox', { name: 'Prove findings' })
const figure = (window, name) => window.getByRole('figure', { name, exact: true })
const detail = (window) => window.getByRole('article', { name: 'Selected finding' })

async function reviewAndOpen(window) {
  await button(window, 'Review').click()
  await expect(button(window, 'Edit and review again')).toBeVisible({ timeout: 60_000 })
  await button(window, 'Evidence').click()
}

async function expectRedThenGreen(window) {
  await expect(figure(window, 'With the fix').locator('[data-tone=success]')).toHaveText('Passes', { timeout: 30_000 })
  await expect(figure(window, 'As submitted').locator('[data-tone=danger]')).toHaveText('Fails')
  await expect(figure(window, 'As submitted')).toContainText('AssertionError: 1')
  await expect(figure(window, 'Program')).toContainText('assert total([1, 2]) == 3')
  await expect(card(window)).toContainText('Reproduced')
  await expect(button(window, 'Prove this')).toBeHidden()
}

test('a paste with an off-by-one goes from finding, to red, to fix, to green', async ({ app, window, home }) => {
  await pasteFor(app, window, home, () => writes(RED))
  await proveSwitch(window).click()
  await expect(window.getByRole('dialog')).toContainText('in a sandbox with no network')
  await inspect(window, 'explanation')
  await button(window, 'Cancel').click()
  await expect(proveSwitch(window)).not.toBeChecked()
  await proveSwitch(window).click()
  await button(window, 'Turn on').click()
  await expect(proveSwitch(window)).toBeChecked()
  await window.reload()
  await expect(proveSwitch(window)).toBeChecked()

  await reviewAndOpen(window)
  await expectRedThenGreen(window)
  await figure(window, 'With the fix').scrollIntoViewIfNeeded()
  await inspect(window, 'reproduced')
  await willPick(app, join(home, 'test_total.py'))
  await button(window, 'Save as a test').click()
  await expect(window.getByText('Saved test_total.py.')).toBeVisible()
  expect(readFileSync(join(home, 'test_total.py'), 'utf8')).toBe(RED)

  await detail(window).getByRole('button', { name: 'Reject edit' }).click()
  await expect(figure(window, 'With a fix that was rejected').locator('[data-tone=neutral]')).toHaveText('Passes')
  await expect(detail(window)).not.toContainText('passes with the fix')

  await window.getByRole('button', { name: 'New review' }).click()
  await expect(proveSwitch(window)).toBeChecked()
  await proveSwitch(window).click()
  await window.getByRole('button', { name: /^total .*Changes requested/ }).click()
  await button(window, 'Edit and review again').click()
  await expect(proveSwitch(window)).toBeChecked()

  // It is explained only once.
  await window.reload()
  await expect(proveSwitch(window)).toBeChecked()
  await proveSwitch(window).click()
  await expect(proveSwitch(window)).not.toBeChecked()
  await proveSwitch(window).click()
  await expect(proveSwitch(window)).toBeChecked()
})

test('"Prove this" can be stopped, says why it ran nothing, and proves a finding later', async ({
  app,
  window,
  home,
}) => {
  const answers = [new Promise(() => {}), writes('', 'It needs a screen.'), writes(RED)]
  await pasteFor(app, window, home, () => answers.shift())
  await reviewAndOpen(window)
  expect(answers).toHaveLength(3)

  await button(window, 'Prove this').click()
  await button(window.getByRole('dialog'), 'Prove it').click()
  await expect.poll(() => answers.length).toBe(2)
  await expect(detail(window).getByText('Writing and running a program')).toBeFocused()
  await button(window, 'Stop proving').click()
  await expect(detail(window).getByText('No program was run.')).toBeFocused()
  await expect(window.getByRole('alert')).toBeHidden()

  await button(window, 'Prove this').click()
  await expect(detail(window)).toContainText('Not reproduced. It needs a screen.')
  await button(window, 'Prove this').click()
  await expectRedThenGreen(window)
})

test('the switch stays off, and says why, where the sandbox cannot start', async ({ app, window, home }) => {
  test.skip(process.platform !== 'linux', 'Seatbelt is a part of macOS.')
  await app.evaluate((_, empty) => Object.assign(process.env, { PATH: empty }) && null, join(home, 'models'))
  await proveSwitch(window).click()
  await expect(window.getByRole('alert')).toContainText(/Findings cannot be proved here. The sandbox/)
  await expect(proveSwitch(window)).not.toBeChecked()
})
