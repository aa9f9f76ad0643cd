import { expect } from '@playwright/test'
import { region, test } from './app'

test.use({ model: null })

test('with no model, one click replays a sample that says what it is', async ({ window }, info) => {
  await window.screenshot({ path: info.outputPath('first-screen.png') })
  await window.getByRole('button', { name: 'See a sample review' }).click()
  await expect(
    window.getByText(/replayed from a recording.*a frontier model answering through the relay/),
  ).toBeVisible()
  await expect(window.getByRole('button', { name: 'Edit and review again' })).toBeVisible({ timeout: 60_000 })
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await expect(window.getByText('Reproduced').first()).toBeVisible()
  await window.screenshot({ path: info.outputPath('sample.png') })
  await expect(region(window, 'Pastes')).toContainText('Sample review')

  await window.getByRole('tab', { name: 'Activity' }).click()
  await expect(window.getByText('Output tokens')).toBeVisible()
  await expect(window.getByRole('main')).not.toContainText(/(?<![\d,])0 tokens|tok\/s/)
})
