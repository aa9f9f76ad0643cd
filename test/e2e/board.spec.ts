import { expect } from '@playwright/test'
import { NO_PROJECT } from '../../shared/source'
import { button, inspect, region, sender, test } from './app'
import { DOWNLOADING, FINISHED, VERIFYING } from './scripted-review'

test('cards cross the board, until the verdict puts the findings first', async ({ app, window }) => {
  const send = sender(app)
  await send(DOWNLOADING)
  await window.getByRole('navigation').getByRole('button', { name: 'orders.py' }).click()
  await expect(window.getByRole('progressbar')).toHaveAttribute('value', '0.42')
  await inspect(window, 'downloading')

  await send(VERIFYING)
  await expect(region(window, 'Merged')).toContainText('Default basket')
  await expect(region(window, 'Verifying').getByRole('img', { name: '1 upheld, 2 to vote' })).toBeVisible()
  await expect(region(window, 'Confirmed')).toContainText('2 reports merged')
  await expect(region(window, 'Dropped')).toContainText('<img src=x>')
  await expect(window.getByText('No return type')).toBeHidden()
  await expect(window.getByRole('list', { name: 'Calls at work' })).toContainText('Looks for code that handles it')
  await inspect(window, 'verifying')
  await window.getByText('1 nit', { exact: true }).click()
  await expect(window.getByText('No return type')).toBeVisible()

  await send([{ type: 'aggregated', verdict: 'CHANGES REQUESTED', incomplete: [] }])
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await expect(region(window, 'Confidence')).toContainText('Pending')
  await expect(window.getByRole('tab', { name: 'Findings' })).toHaveAttribute('aria-selected', 'true')
  await inspect(window, 'early-verdict')

  await send(FINISHED)
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await window.getByRole('tab', { name: 'Board' }).click()
  await expect(region(window, 'Verifying')).toBeHidden()
  await expect(window.getByRole('note')).toContainText('One finding could not be verified.')
  await window.getByText('and 1 more').click()
  await expect(window.getByRole('note').getByRole('listitem')).toHaveText('The domain reviewer failed in pass 2.')
  await inspect(window, 'finished')
  await region(window, 'Confirmed').getByRole('button', { name: 'into SQL' }).focus()
  await window.keyboard.press('ArrowDown')
  await window.keyboard.press('Enter')
  await expect(window.getByRole('article', { name: 'Selected finding' })).toContainText('first page')

  await window.getByRole('tab', { name: 'Revision' }).click()
  await expect(window.getByLabel('orders.py as revised')).toContainText('(page - 1) * PAGE_SIZE')
  await inspect(window, 'revision')
  await expect(window.getByRole('radio', { name: 'Unified' })).toBeChecked()
  await window.setViewportSize({ width: 1920, height: 900 })
  await expect(window.getByRole('radio', { name: 'Split' })).toBeChecked()
  await window.setViewportSize({ width: 900, height: 600 })
  await expect(window.getByRole('radio', { name: 'Unified' })).toBeChecked()
  const counts = region(window, 'Verdict').getByText('2 with a fix')
  expect(await counts.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
  await button(window, 'Copy code').click()
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('execute(query, (customer,))')
})

test('a long board is paged and filtered, and Activity says what was read', async ({ app, window }) => {
  const source = { language: 'python', domain: 'python', kind: 'code' }
  const hunk = { line: 4, endLine: 5 }
  const change = { added: [5], removed: [{ before: 5, text: 'total = 0' }] }
  const cells = [
    { cell: 1, line: 1 },
    { cell: 3, line: 2 },
  ]
  const files = [
    { ...source, path: 'src/cart.py', text: '\n\n\nitems = []\ntotal = 1\n', shown: [hunk], change },
    { ...source, path: 'prices.ipynb', text: 'import os\nrate = 2\nprint(rate)\n', cells },
  ]
  const skipped = [{ path: 'logo.png', reason: 'It is binary.', unread: false }]
  const confirmed = (id, file, line, agent) => [
    {
      type: 'found',
      report: {
        id,
        pass: 1,
        agent,
        tier: 'BLOCKER',
        title: id,
        file,
        lines: { line, endLine: line },
        description: 'It fails.',
      },
    },
    { type: 'verified', finding: id, verification: { kind: 'upheld' } },
  ]
  await sender(app)([
    DOWNLOADING[0],
    { type: 'planned', plan: { title: 'shop', mode: 'file', agents: [], files, skipped, project: NO_PROJECT } },
    { type: 'divided', pieces: [[{ path: 'src/cart.py', ranges: [hunk] }]], leftOut: [] },
    { type: 'piece-read', piece: 0 },
    ...Array.from({ length: 500 }, (_, n) => confirmed(`Problem ${n}.`, 'src/cart.py', 5, 'correctness')).flat(),
    ...confirmed('Rate is printed', 'prices.ipynb', 3, 'security'),
    { type: 'ended', ending: { kind: 'done' } },
  ])
  await window.getByRole('navigation').getByRole('button', { name: 'shop' }).first().click()
  const cards = window.locator('[data-finding]')
  await expect(cards).toHaveCount(24)
  await expect(cards.first()).toContainText('prices.ipynb, cell 3, line 2')
  await button(window, 'Next page of Confirmed').click()
  await expect(region(window, 'Confirmed')).toContainText('25–48 of 501')
  await inspect(window, 'long')

  await window.getByLabel('Filter by reviewer').selectOption('Security')
  await expect(cards).toHaveText([/Rate is printed/])
  await window.getByLabel('Filter by file').selectOption('src/cart.py')
  await expect(window.getByText('None passes these filters.')).toBeVisible()
  await button(window, 'Clear filters').click()
  await expect(cards).toHaveCount(24)

  await window.getByRole('tab', { name: 'Activity' }).click()
  await window.getByText('1 file skipped').click()
  await expect(region(window, 'Coverage').getByRole('listitem')).toHaveText([
    /cart.py Read 4–5/,
    /prices.ipynb.*Not read/,
    /logo.png It is binary/,
  ])
  await inspect(window, 'coverage')
})
