import { once } from 'node:events'
import { expect } from '@playwright/test'
import { button, inspect, paste, region, test } from './app'

const CODE = 'def average(prices):\n    return sum(prices) / len(prices)\n'
const SLOW = { timeout: 540_000 }
test.describe.configure({ timeout: 600_000 })

async function startReview(app, window) {
  await paste(app, window, CODE)
  await window.getByRole('radio', { name: 'Quick' }).check()
  await window.getByLabel('Trust this model').check()
  await window.keyboard.press('ControlOrMeta+Enter')
  await expect(region(window, 'Throughput')).toContainText(/[1-9]\d* tokens?/, SLOW)
}

test('the starter model reviews pasted code in the main process', async ({ app, window }) => {
  await startReview(app, window)
  await expect(region(window, 'Findings board').getByRole('region', { name: 'Verifying' })).toBeVisible()

  await window.reload()
  await expect(region(window, 'Confidence')).toContainText(/High|Medium|Low/, SLOW)
  await expect(region(window, 'Verdict')).toContainText(/Approved|Changes requested|Incomplete/)
  await expect(region(window, 'Throughput')).toContainText(/[1-9][\d.]* tok\/s/)
  await expect(window.getByRole('list', { name: 'Pass 1' }).getByRole('listitem').first()).toHaveAttribute(
    'data-status',
    'done',
  )
  await expect(
    window
      .getByRole('note')
      .filter({ hasText: /starter/i })
      .first(),
  ).toBeVisible()
  await inspect(window, 'reviewed')

  await window.getByRole('tab', { name: 'Confidence' }).click()
  await expect(window.getByRole('tabpanel').getByRole('listitem').first()).toBeVisible()
  await inspect(window, 'confidence')

  await window.getByRole('tab', { name: 'Activity' }).click()
  await expect(window.getByRole('tabpanel')).toContainText('Correctness')
  await inspect(window, 'activity')
})

test('Stop ends a review, and the app quits cleanly while the model writes', async ({ app, window }) => {
  await startReview(app, window)
  await button(window, 'Stop').click()
  await expect(region(window, 'Verdict')).toContainText('Stopped')
  await window.getByRole('tab', { name: 'Confidence' }).click()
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
