import { expect } from '@playwright/test'
import { NO_PROJECT } from '../../shared/source'
import { passingTheCheck } from '../support/fit-script'
import { delta, loopbackEndpoint, scriptedEndpoint, sendEvents, sendReply } from '../support/scripted-endpoint'
import { edit, problem, report } from '../support/scripted-model'
import { button, inspect, listed, menu, paste, region, sender, test } from './app'
import { DOWNLOADING, FINISHED, VERIFYING } from './scripted-review'

test.use({ model: null })

const detail = (window) => window.getByRole('article', { name: 'Selected finding' })
const selectedLines = (window) => window.locator('[data-selected] .line-text')
const tab = (window, name) => window.getByRole('tab', { name })
const open = (window, name) => window.getByRole('navigation').getByRole('button', { name }).first().click()

const SOURCE = { language: 'python', domain: 'python', kind: 'code' }
const reportOf = (id, file, line, more = {}) => {
  const lines = line && { line, endLine: line }
  const words = { title: id, quote: '', description: 'It fails.', suggestion: '' }
  return { type: 'found', report: { id, pass: 1, agent: 'security', tier: 'BLOCKER', file, lines, ...words, ...more } }
}
const upheld = (id) => ({ type: 'verified', finding: id, verification: { kind: 'upheld' } })
const confirmed = (id, ...place) => [reportOf(id, ...place), upheld(id)]

async function show(app, window, files, events) {
  await sender(app)([
    DOWNLOADING[0],
    { type: 'planned', plan: { title: 'shop', mode: 'file', agents: [], files, skipped: [], project: NO_PROJECT } },
    ...events,
    { type: 'aggregated', verdict: 'CHANGES REQUESTED', incomplete: [] },
    { type: 'ended', ending: { kind: 'done' } },
  ])
  await open(window, 'shop')
}

test('a finding stands under its line, with its fix, and its evidence strongest first', async ({ app, window }) => {
  const trial = { outcome: 'failed', output: 'AssertionError', seconds: 1 }
  await sender(app)([
    ...DOWNLOADING,
    ...VERIFYING,
    { type: 'proved', finding: 'sql', proof: { outcome: 'reproduced', before: trial } },
    { type: 'consulted', finding: 'sql', lookUps: [{ kind: 'callers', target: 'orders_for' }] },
    ...FINISHED,
  ])
  await open(window, 'orders.py')
  await expect(detail(window).getByRole('insertion').last()).toContainText('execute(query, (customer,))')
  await expect(region(window, 'Confidence')).toContainText('Once the 2 fixes are applied')
  await window.keyboard.press('e')
  await expect(region(window, 'Evidence').locator('h2')).toHaveText([
    'Reproduction',
    'Skeptics',
    'Consulted',
    'Merged from 2 reports',
    'Checks that the fix passed',
  ])
  await expect(region(window, 'Evidence')).toContainText(/Upheld\s*Looks for code that handles it/)
  await inspect(window, 'evidence')

  await window.keyboard.press('j')
  await expect(listed(window, 'first page')).toBeFocused()
  await expect(selectedLines(window)).toHaveText(['    start = page * PAGE_SIZE'])
  const [line, note] = await Promise.all([selectedLines(window), detail(window)].map((one) => one.boundingBox()))
  expect(note.y - line.y - line.height).toBeGreaterThanOrEqual(0)
  expect(note.y - line.y - line.height).toBeLessThan(line.height)

  await expect(window.getByText('is written unescaped')).toBeHidden()
  await listed(window, 'Dropped').press('Enter')
  await window.keyboard.press('ArrowDown')
  await expect(detail(window)).toContainText('An item named <img src=x>')
  await expect(detail(window)).toContainText('Dropped: 2 of 2 skeptics refuted it.')

  await menu(app, 'show-confidence')
  await expect(window.getByRole('dialog', { name: 'Why this confidence' })).toContainText('The code was not run.')
  await inspect(window, 'confidence')
})

test('a chosen tab stays when the verdict comes', async ({ app, window }) => {
  const send = sender(app)
  await send([...DOWNLOADING, ...VERIFYING])
  await open(window, 'orders.py')
  await tab(window, 'Board').click()
  await send(FINISHED)
  await expect(region(window, 'Verdict')).toContainText('Changes requested')
  await expect(tab(window, 'Board')).toHaveAttribute('aria-selected', 'true')
})

test('a diff of 10,000 lines with 500 findings draws one screen, with the selected line on it', async ({
  app,
  window,
}) => {
  const numbers = Array.from({ length: 10_000 }, (_, at) => at + 1)
  const added = numbers.filter((line) => line % 20 === 0)
  const removed = added.map((before) => ({ before, text: `gone_${before} = 0\n`.repeat(40).trim() }))
  const text = numbers.map((line) => `value_${line} = ${line}\n`).join('')
  const file = { ...SOURCE, path: 'src/cart.py', status: 'modified', text, change: { added, removed } }
  const findings = added.flatMap((line) => confirmed(`Problem ${line}.`, file.path, line))
  await window.setViewportSize({ width: 960, height: 620 })
  await show(app, window, [file], findings)

  async function expectInView(line) {
    await expect(selectedLines(window)).toHaveText([`value_${line} = ${line}`])
    await expect(selectedLines(window)).toBeInViewport({ ratio: 1 })
    await expect(detail(window).getByRole('heading')).toBeInViewport({ ratio: 1 })
    expect(await window.locator('.code-line').count()).toBeLessThan(120)
    expect(await listed(window, 'Problem').count()).toBeLessThan(40)
  }
  await expectInView(20)
  await region(window, 'Files and findings').evaluate((list) => list.scrollTo(0, list.scrollHeight))
  await listed(window, 'Problem 9900.').click()
  await expectInView(9900)
  await window.keyboard.press('k')
  await expectInView(9880)
  await window.getByRole('radio', { name: 'Split' }).check()
  await expectInView(9880)
  await inspect(window, 'long')
  await expectInView(9880)
})

test('context unfolds, and every kind of place is marked', async ({ app, window }) => {
  const text = Array.from({ length: 60 }, (_, at) => `step_${at + 1}()\n`).join('')
  const change = { added: [50], removed: [{ before: 50, text: 'check()' }] }
  const cells = [
    { cell: 1, line: 1 },
    { cell: 3, line: 2 },
  ]
  const files = [
    { ...SOURCE, path: 'cart.py', status: 'modified', text, change },
    { ...SOURCE, path: 'bare.py', text: '\n\n\nrate = "\u202e"\n', shown: [{ line: 4, endLine: 4 }] },
    { ...SOURCE, path: 'prices.ipynb', text: 'import os\nrate = 2\nprint(rate)\n', cells },
  ]
  const rule = { rule: { id: 'ruff/S307', certain: false } }
  await show(app, window, files, [
    ...confirmed('No test', 'cart.py', null),
    ...confirmed('The check is gone', 'cart.py', 50, { removed: true, quote: 'check()' }),
    reportOf('Repeated', 'cart.py', 51, rule),
    reportOf('Again', 'cart.py', 53, rule),
    { type: 'merged', finding: 'Repeated', duplicates: ['Again'] },
    upheld('Repeated'),
    ...confirmed('Rate is printed', 'prices.ipynb', 3),
  ])
  await window.setViewportSize({ width: 1440, height: 900 })
  const code = region(window, 'cart.py as submitted')
  await expect(code).toContainText(/^Blocker.*No test.*Show 46 unchanged lines/)
  await button(code, 'Show the previous 20 lines').click()
  await expect(code).toContainText('step_27()')
  await button(code, 'Show 26 unchanged lines').click()
  await expect(code).toContainText('step_1()')

  await listed(window, 'The check is gone').click()
  await expect(selectedLines(window)).toHaveText(['check()'])
  await listed(window, 'Repeated').click()
  await expect(selectedLines(window)).toHaveText(['step_51()', 'step_53()'])
  await expect(code.getByRole('button', { name: 'Also here: Repeated' })).toBeVisible()
  await inspect(window, 'places')

  await listed(window, 'Rate is printed').click()
  await expect(detail(window)).toContainText('prices.ipynb, cell 3, line 2')
  await expect(window.locator('.code-divider')).toHaveText(['Cell 1', 'Cell 3'])
  await window.keyboard.press('ArrowDown')
  await expect(region(window, 'bare.py as submitted')).toHaveText('3 lines not under review4rate = "U+202E"')
})

test('an answer streams in under the finding, and can be stopped', async ({ app, window }) => {
  const [wrong, right] = ['return sum(items[:-1])', 'return sum(items)']
  const reviewer = await scriptedEndpoint(
    passingTheCheck({
      review: () => report(problem({ title: 'The last item is left out', quote: wrong })),
      edit: () => edit([wrong, right]),
    }),
  )
  let finish = () => {}
  const server = await loopbackEndpoint(async (response, { path, body }) => {
    if (body.response_format.json_schema.name !== 'ask') {
      const reply = await fetch(reviewer.url + path, { method: 'POST', body: JSON.stringify(body) })
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(await reply.text())
    }
    sendEvents(response, delta({ content: '{"answer": "The slice \\"stops\\" one' }))
    finish = () => sendReply(response, ' short.", "edit": ""}')
  })
  try {
    await window.evaluate(async (url) => {
      await crosscheck.setEndpoint({ settings: { url } })
      await crosscheck.chooseModel({ id: 'endpoint' })
    }, server.url)
    await paste(app, window, `def total(items):\n    ${wrong}\n`)
    await button(window, 'Review').click()
    await expect(region(window, 'Confidence')).toContainText('High confidenceOnce the fix is applied')

    const log = window.getByRole('log')
    await window.keyboard.press('q')
    await window.keyboard.type('Why does it fail?\n')
    await expect(log).toHaveText('Why does it fail?The slice "stops" one')
    await inspect(window, 'answering')
    finish()
    await expect(log).toHaveText('Why does it fail?The slice "stops" one short.')

    await expect(button(window, 'Send')).toBeVisible()
    await window.keyboard.type('Sure?\n')
    await expect(log).toContainText('Sure?The slice')
    await button(window, 'Stop answering').click()
    await expect(log).toContainText('Sure?No answer. It was stopped.')
    await expect(window.getByRole('alert')).toBeHidden()
    await expect(region(window, 'Verdict')).toContainText('Changes requested')
  } finally {
    await Promise.all([server.close(), reviewer.close()])
  }
})
