import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import { button, inspect, paste, region, test } from './app'
import { watchNetwork } from './network'

const CODE = 'def average(prices):\n    return sum(prices) / len(prices)\n'
const SLOW = { timeout: 540_000 }
test.describe.configure({ timeout: 600_000 })

async function startReview(app, window, code = CODE) {
  await paste(app, window, code)
  await window.getByRole('radio', { name: 'Quick' }).check()
  await window.getByRole('radio', { name: '1', exact: true }).check()
  await window.getByRole('button', { name: /^More/ }).click()
  await window.getByLabel('Trust this model').check()
  await window.keyboard.press('ControlOrMeta+Enter')
  await expect(region(window, 'Throughput')).toContainText(/[1-9]\d* tokens?/, SLOW)
}

test('the starter model reviews pasted code in the main process, with no network', async ({ app, window }) => {
  const networkUse = await watchNetwork(app)
  await window.evaluate(() => {
    globalThis.reporters = []
    crosscheck.on('events', (events) => reporters.push(...events.map(({ report }) => report?.agent)))
  })
  await startReview(app, window, readFileSync('examples/orders.py', 'utf8'))
  // The analysers run in a worker, from a bundle of its own.
  await expect.poll(() => window.evaluate(() => reporters)).toContain('ruff')
  await expect(region(window, 'Findings board').getByRole('region', { name: 'Verifying' })).toBeVisible()

  await window.reload()
  await expect(region(window, 'Confidence')).toContainText(/High|Medium|Low/, SLOW)
  await expect(region(window, 'Verdict')).toContainText(/Approved|Changes requested|Incomplete/)
  await expect(region(window, 'Throughput')).toContainText(/[1-9][\d.]* tok\/s/)
  await window.getByRole('note').getByRole('button', { expanded: false }).click()
  await expect(window.getByRole('list', { name: 'Pass 1' }).getByRole('listitem').first()).toHaveAttribute(
    'data-status',
    // The starter may loop or break off, and then the stage has no tick.
    (await window.getByText(/reviewer failed/).count()) > 0 ? 'failed' : 'done',
  )
  await expect(
    window
      .getByRole('note')
      .filter({ hasText: /starter/i })
      .first(),
  ).toBeVisible()
  await inspect(window, 'reviewed')

  await region(window, 'Confidence').getByRole('button').click()
  await expect(window.getByRole('dialog').getByRole('listitem').first()).toBeVisible()
  await inspect(window, 'confidence')
  await window.keyboard.press('Escape')

  await window.getByRole('tab', { name: 'Activity' }).click()
  await expect(window.getByRole('tabpanel')).toContainText('Correctness')
  await inspect(window, 'activity')
  expect(await networkUse()).toEqual([])
})

test('Stop ends a review, and the app quits cleanly while the model writes', async ({ app, window }) => {
  await startReview(app, window)
  await button(window, 'Stop').click()
  await expect(region(window, 'Verdict')).toContainText('Stopped')
  await region(window, 'Confidence').getByRole('button').click()
  await app.evaluate(({ clipboard }) => clipboard.clear())
  await button(window, 'Copy hand-off').click()
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toContain('def average')

  await button(window, 'Edit and review again').click()
  await button(window, 'Review').click()
  await expect(region(window, 'Throughput')).toContainText(/[1-9]\d* tokens?/, SLOW)
  await expect(button(window, 'Stop')).toBeVisible()
  const exit = once(app.process(), 'exit')
  await app.close()
  expect(await exit).toEqual([0, null])
})
