import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { button, drop, editor, enabledInMenu, inspect, launchAgain, menu, paste, region, test } from './app'

const CODE = 'def total(prices):\n    return sum(prices[1:])\n'
const SLOW = { timeout: 60_000 }

test.use({ model: null })

const task = (window) => window.getByRole('textbox', { name: 'Task' })
const chosen = (window) => window.getByRole('list', { name: 'Selection' }).getByRole('listitem')
const listed = async (window) => (await window.evaluate(() => crosscheck.reviews({}))).value.reviews

/** A project that holds some of the examples. Gives their paths. */
function project(name, ...examples) {
  const root = test.info().outputPath(name)
  mkdirSync(join(root, '.jj'), { recursive: true })
  for (const example of examples) cpSync(join('examples', example), join(root, example))
  return examples.map((example) => join(root, example))
}

test('a draft outlives a reload, a drop and a restart; drops add, and a file can be removed', async ({
  app,
  window,
  home,
}, info) => {
  test.slow()
  await paste(app, window, CODE)
  await window.getByRole('radio', { name: 'Deep' }).check()
  await task(window).fill('Add up the basket')
  await window.reload()
  await expect(editor(window)).toContainText('def total')
  await expect(task(window)).toHaveValue('Add up the basket')

  const [orders, search, cart] = project('shop', 'orders.py', 'Search.jsx', 'CartView.swift')
  await drop(window, orders)
  await drop(window, search, cart, orders)
  await expect(chosen(window)).toHaveText(['orders.py', 'Search.jsx', 'CartView.swift'])
  await expect(region(window, 'Before the review')).toContainText('3 files', SLOW)
  await inspect(window, 'selection')
  await button(window, 'Remove Search.jsx').press('Enter')
  await expect(chosen(window)).toHaveText(['orders.py', 'CartView.swift'])
  await task(window).fill('Typed just before the quit')
  await app.close()

  const again = await launchAgain(home, info)
  try {
    const window = await again.firstWindow()
    await expect(region(window, 'Before the review')).toContainText('2 files', SLOW)
    await expect(task(window)).toHaveValue('Typed just before the quit')
    await expect(window.getByRole('radio', { name: 'Deep' })).toBeChecked()
    await button(window, 'Bring back total').click()
    await expect(editor(window)).toContainText('def total')
    await expect(task(window)).toHaveValue('Add up the basket')
    await button(window, 'Discard orders.py, CartView.swift').click()
    await expect(window.getByRole('list', { name: 'Earlier drafts' })).toBeHidden()
  } finally {
    await again.close()
  }
})

test('the shortcut obeys a refusal, and reviews are grouped, renamed, edited again and deleted', async ({
  app,
  window,
}) => {
  test.slow()
  await editor(window).fill('   ')
  await window.keyboard.press('ControlOrMeta+Enter')
  await expect(window.getByRole('alert')).toContainText('The paste is empty', SLOW)
  await expect.poll(() => enabledInMenu(app, ['start-review'])).toEqual([])
  await window.keyboard.press('ControlOrMeta+Enter')
  expect(await listed(window)).toEqual([])

  for (const files of [project('signals', 'backtest.py'), project('shop', 'orders.py', 'Search.jsx')]) {
    await drop(window, ...files)
    await expect(chosen(window)).toHaveCount(files.length)
    await menu(app, 'start-review')
    await expect(button(window, 'Edit and review again')).toBeVisible(SLOW)
    await menu(app, 'new-review')
  }
  await editor(window).fill(CODE)
  await window.keyboard.press('ControlOrMeta+Enter')
  await expect(button(window, 'Edit and review again')).toBeVisible(SLOW)
  await expect(window.getByRole('navigation').getByRole('heading')).toHaveText(['Pastes', 'shop', 'signals'])
  const pastes = region(window, 'Pastes')
  await expect(pastes.getByRole('listitem')).toHaveText([/^total/])

  await button(pastes, 'Rename review').click()
  await window.keyboard.type('Basket total')
  await window.keyboard.press('Enter')
  await expect(window.getByRole('heading', { level: 1 })).toHaveText('Basket total')
  await inspect(window, 'projects')

  await menu(app, 'new-review')
  await editor(window).fill('class Unfinished:\n')
  await pastes.getByRole('button', { name: 'Basket total' }).click()
  await button(window, 'Edit and review again').click()
  await expect(editor(window)).toContainText('def total')
  await expect(button(window, 'Bring back Unfinished')).toBeVisible()
  await inspect(window, 'edit-again')

  await pastes.getByRole('button', { name: 'Basket total' }).focus()
  await window.keyboard.press('ArrowDown')
  await expect(window.getByRole('heading', { level: 1 })).toHaveText('orders.py, Search.jsx')
  await button(region(window, 'Reviews of shop'), 'Delete review').click()
  await button(window, 'Delete').click()
  await expect(region(window, 'Reviews of shop')).toBeHidden()
  await expect(window.getByRole('button', { name: /^backtest\.py/ }).first()).toBeFocused()
  await button(window, 'signals').click()
  await window.reload()
  await expect(button(window, 'signals')).toHaveAttribute('aria-expanded', 'false')
})
