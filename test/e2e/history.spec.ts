import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { baseUrlOf } from '../../models/endpoint/address'
import { passingTheCheck } from '../support/fit-script'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { problem, report, vote } from '../support/scripted-model'
import { button, editor, inspect, launchAgain, menu, paste, region, test } from './app'

const KEY = 'key-for-the-history-test'
const CODE = 'def total(prices):\n    return prices[0] - prices[1]\n'
const TITLE = 'Subtracts the second price'

let server: Awaited<ReturnType<typeof scriptedEndpoint>>
let readings: number
let letSkepticsVote: () => void

test.use({
  model: null,
  home: async ({ home }, use) => {
    readings = 0
    const allowed = new Promise((resolve) => {
      letSkepticsVote = resolve
    })
    server = await scriptedEndpoint(
      passingTheCheck({
        review() {
          readings++
          return report(problem({ title: TITLE, quote: 'return prices[0] - prices[1]' }))
        },
        vote: () => allowed.then(() => vote(true)),
      }),
    )
    const settings = { version: 1, model: 'endpoint', endpoint: { url: server.url, model: 'scripted' } }
    writeFileSync(join(home, 'settings.json'), JSON.stringify(settings))
    const key = { version: 1, server: baseUrlOf(server.url), key: KEY }
    writeFileSync(join(home, 'endpoint-key.json'), JSON.stringify(key))
    await use(home)
    await server.close()
  },
})

const start = (window, name) =>
  window.evaluate((input) => crosscheck.startReview({ input, passes: 1 }), { kind: 'paste', text: CODE, name })
const item = (window, name) => window.getByRole('navigation').getByRole('button', { name })

async function reviewUntilVoting(window) {
  await start(window, 'total.py')
  await item(window, 'total.py').click()
  await expect(region(window, 'Verifying')).toContainText(TITLE)
}

test('a review outlives a reload, Stop keeps what was found, and the next in the queue goes on', async ({
  app,
  window,
}) => {
  await reviewUntilVoting(window)
  await start(window, 'second.py')
  await window.reload()
  await expect(region(window, 'Verifying')).toContainText(TITLE)
  await expect(item(window, 'second.py')).toContainText('Queued')

  const stop = await button(window, 'Stop').boundingBox()
  await button(window, 'Stop').click()
  const edit = await button(window, 'Edit and review again').boundingBox()
  expect(edit.x + edit.width).toBeLessThan(stop.x)
  await expect(item(window, 'total.py')).toContainText('Stopped')
  await window.getByRole('tab', { name: 'Board' }).click()
  await expect(region(window, 'Unverified')).toContainText(TITLE)
  letSkepticsVote()
  await expect(item(window, 'second.py')).toContainText('Changes requested')

  await menu(app, 'search-history')
  await expect(window.getByRole('searchbox', { name: 'Search history' })).toBeFocused()
  await window.keyboard.type('second.py subtracts')
  await expect(item(window, 'total.py')).toBeHidden()
  await window.keyboard.press('ArrowDown')
  await expect(item(window, 'second.py')).toHaveAttribute('aria-current', 'true')
  await window.keyboard.press('Backspace')
  await inspect(window, 'delete')
  await button(window, 'Delete').click()
  await expect(window.getByText('No review has those words.')).toBeVisible()
  await expect(editor(window)).toBeFocused()
  await window.getByRole('searchbox', { name: 'Search history' }).clear()
  await expect(item(window, /\.py/)).toHaveText([/total\.py/])
})

test('a review that a crash cut off resumes without repeating finished calls', async ({ app, window, home }, info) => {
  await reviewUntilVoting(window)
  await expect.poll(() => readFileSync(join(home, 'history', 'history.db-wal'), 'latin1')).toContain('"verifying"')
  const before = readings
  const exit = once(app.process(), 'exit')
  await app.evaluate(() => void setTimeout(() => process.kill(process.pid, 'SIGKILL')))
  await exit

  const again = await launchAgain(home, info)
  try {
    const window = await again.firstWindow()
    await expect(item(window, 'total.py')).toContainText('Interrupted')
    await item(window, 'total.py').click()
    await window.getByRole('tab', { name: 'Board' }).click()
    await expect(region(window, 'Unverified')).toContainText(TITLE)
    await inspect(window, 'interrupted')
    letSkepticsVote()
    await button(window, 'Resume').click()
    await expect(item(window, 'total.py')).toHaveText([/Changes requested/])
    await expect(button(window, 'Resume')).toBeHidden()
    expect(readings).toBe(before)
    expect(server.requests[0].headers.authorization).toContain(KEY)
    for (const name of ['history.db', 'history.db-wal'])
      expect(readFileSync(join(home, 'history', name)).includes(KEY)).toBe(false)
  } finally {
    await again.close()
  }
})

test('on battery the quick review is offered; a pause outlives a reload and lets the machine sleep', async ({
  app,
  window,
}) => {
  const power = (event) => app.evaluate(({ powerMonitor }, event) => void powerMonitor.emit(event), event)
  const keepsAwake = () =>
    app.evaluate(({ powerSaveBlocker }) => [0, 1, 2, 3].some((id) => powerSaveBlocker.isStarted(id)))
  await power('on-ac')
  await expect(button(window, 'Switch to Quick')).toBeHidden()
  await power('on-battery')
  await expect(button(window, 'Switch to Quick')).toBeVisible()
  await expect(window.getByRole('radio', { name: 'Standard' })).toBeChecked()
  await paste(app, window, CODE)
  await button(window, 'More').click()
  await window.getByRole('combobox', { name: 'Time limit' }).selectOption('5 minutes')
  await inspect(window, 'battery')
  await button(window, 'Switch to Quick').click()
  await expect(window.getByRole('radio', { name: 'Quick' })).toBeChecked()
  await expect(button(window, 'Switch to Quick')).toBeHidden()

  await button(window, 'Review').click()
  await expect(region(window, 'Verifying')).toContainText(TITLE)
  const [{ id }] = (await window.evaluate(() => crosscheck.reviews({}))).value.reviews
  const { value } = await window.evaluate((review) => crosscheck.review({ review }), id)
  expect(value.request).toMatchObject({ effort: 'quick', maxTime: 300 })
  expect(await keepsAwake()).toBe(true)
  await button(window, 'Pause').click()
  await expect(region(window, 'Verdict')).toContainText('Paused')
  expect(await keepsAwake()).toBe(false)
  const sent = server.requests.length
  letSkepticsVote()
  await window.reload()
  await expect(window.getByRole('article')).toContainText('Upheld by 2 of 2 skeptics')
  await expect(item(window, 'Paused')).toBeVisible()
  await expect(button(window, 'Continue')).toBeVisible()
  await inspect(window, 'paused')
  expect(server.requests).toHaveLength(sent)

  await menu(app, 'pause-review')
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  expect(server.requests.length).toBeGreaterThan(sent)
})
