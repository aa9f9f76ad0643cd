import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect } from '@playwright/test'
import { button, drop, editor, inspect, menu, paste, region, test, willPick } from './app'

test('a dropped file opens in the editor, and a binary one leaves it alone', async ({ window }, info) => {
  await inspect(window, 'empty')
  await drop(window, resolve('examples/orders.py'))
  await expect(window.getByRole('heading', { name: 'orders.py' })).toBeVisible()

  const binary = info.outputPath('image.png')
  writeFileSync(binary, Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]))
  await drop(window, binary)
  await expect(window.getByRole('alert')).toContainText('image.png')
  await expect(editor(window)).toContainText('def find_orders')
  await inspect(window, 'editor')
})

test('an edit keeps the name of the file, and other code in its place does not', async ({ app, window }) => {
  await button(window, 'Try an example').click()
  await paste(app, window, '# A note\n')
  await expect(editor(window)).toContainText('# A note')
  await expect(window.getByRole('heading', { level: 1 })).toHaveText('orders.py')
  await window.keyboard.press('ControlOrMeta+A')
  await paste(app, window, 'let total = 0')
  await expect(window.getByRole('heading', { level: 1 })).toHaveText('New review')
})

test('the menu opens a file', async ({ app, window }) => {
  await willPick(app, resolve('examples/orders.py'))
  await menu(app, 'open-file')
  await expect(editor(window)).toContainText('def find_orders')
})

test('blank input is refused with a reason and no verdict', async ({ app, window }) => {
  await paste(app, window, '  \n  ')
  await button(window, 'Review').click()
  await expect(window.getByRole('alert')).toContainText(/empty/i)
  await expect(region(window, 'Verdict')).toBeHidden()
})

test('the page has no Node, and its API takes no path', async ({ window }) => {
  expect(await window.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])
  const results = await window.evaluate(() =>
    Promise.all([
      crosscheck.startReview({ input: { kind: 'paths', paths: ['examples/orders.py'] } }),
      crosscheck.openDropped(new File([''], 'examples/orders.py')),
    ]),
  )
  expect(results).toMatchObject([{ failure: { code: 'usage' } }, { failure: { code: 'usage' } }])
})

test.describe('with a model file that is missing', () => {
  test.use({ model: resolve('test-results/missing.gguf') })

  test('the review fails with a reason, and the text is kept', async ({ window }) => {
    await button(window, 'Try an example').click()
    await button(window, 'Review').click()
    await expect(window.getByRole('alert')).toContainText('missing.gguf')
    await expect(region(window, 'Verdict')).toBeHidden()
    await inspect(window, 'failed')
    await button(window, 'Edit and review again').click()
    await expect(editor(window)).toContainText('def find_orders')
  })
})
