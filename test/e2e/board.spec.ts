import { expect } from '@playwright/test'
import { channel } from '../../electron/channels'
import { button, inspect, region, test } from './app'
import { DOWNLOADING, FINISHED, VERIFYING } from './scripted-review'

test('cards cross the board and open to their evidence', async ({ app, window }) => {
  const start = Date.now() - 45_000
  let sequence = 0
  const send = (bodies) =>
    app.evaluate(
      ({ BrowserWindow }, { name, events }) => BrowserWindow.getAllWindows()[0].webContents.send(name, events),
      {
        name: channel('events'),
        events: bodies.map((body) => ({
          ...body,
          review: 'scripted',
          sequence: ++sequence,
          at: start + sequence * 1000,
        })),
      },
    )

  await send(DOWNLOADING)
  await window.getByRole('navigation').getByRole('button', { name: 'orders.py' }).click()
  await expect(window.getByRole('progressbar')).toHaveAttribute('value', '0.42')
  await inspect(window, 'downloading')

  await send(VERIFYING)
  await expect(region(window, 'Merged')).toContainText('Default basket')
  await expect(region(window, 'Verifying').getByRole('img', { name: '1 real, 0 not real, 2 to vote' })).toBeVisible()
  await expect(region(window, 'Confirmed')).toContainText('2 reports')
  await expect(region(window, 'Dropped')).toContainText('<img src=x>')
  await expect(window.getByText('No return type')).toBeHidden()
  await inspect(window, 'verifying')
  await window.getByText('1 nit', { exact: true }).click()
  await expect(window.getByText('No return type')).toBeVisible()

  await send(FINISHED)
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await expect(region(window, 'Verifying')).toBeHidden()
  await expect(window.getByRole('note')).toContainText('One finding could not be verified.')
  const detail = window.getByRole('article', { name: 'Selected finding' })
  await expect(detail).toContainText('SQL built with an f-string')
  await expect(detail).toContainText('Nothing escapes or validates the name.')
  await inspect(window, 'finished')
  await region(window, 'Confirmed').getByRole('button', { name: 'first page' }).click()
  await expect(window.locator('.marked-line')).toHaveText(['    start = page * PAGE_SIZE'])

  await window.getByRole('tab', { name: 'Revision' }).click()
  await expect(window.getByLabel('orders.py as revised')).toContainText('(page - 1) * PAGE_SIZE')
  await inspect(window, 'revision')
  await button(window, 'Copy code').click()
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('execute(query, (customer,))')
})
