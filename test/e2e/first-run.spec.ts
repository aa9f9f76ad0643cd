import { expect } from '@playwright/test'
import { CATALOGUE, isTooLarge, recommend } from '../../models/catalogue'
import { starterPath } from '../../models/starter/starter'
import { button, drop, editor, inspect, paste, push, region, row, test } from './app'

test.use({ model: null })

const M4_MAX = { chip: 'Apple M4 Max', memoryBytes: 128 * 2 ** 30 }
const recommendation = recommend(M4_MAX)
const nameOf = (id) => CATALOGUE.find((entry) => entry.id === id).name

/** The app's real list of models, as a 128 GB Mac would have it. `changes` are by id. */
async function showM4Max(app, window, changes = {}, rest = {}) {
  const { value: library } = await window.evaluate(() => crosscheck.library())
  const models = library.models.map((model) => {
    const entry = CATALOGUE.find(({ id }) => id === model.id)
    return { ...model, tooLarge: entry ? isTooLarge(entry, M4_MAX) : false, ...changes[model.id] }
  })
  await push(app, 'library', { ...library, machine: M4_MAX, recommendation, models, ...rest })
}

test("a rule's repeats are one finding that shows every place", async ({ app, window }) => {
  await paste(app, window, 'def a(x):\n    return eval(x)\n\n\ndef b(y):\n    return eval(y)\n')
  await button(window, 'Review').click()
  const detail = window.getByRole('article', { name: 'Selected finding' })
  await expect(detail).toContainText(/Also at 1 other place.*:6/, { timeout: 30_000 })
  await expect(window.locator('[data-selected] .line-text')).toHaveText([/eval\(x\)/, /eval\(y\)/])
  await inspect(window, 'repeats')
})

test('with no model, a review runs the analysers alone', async ({ window }) => {
  await button(window, 'Try an example').click()
  await expect(window.getByRole('note')).toContainText('runs the analysers alone')
  await expect(region(window, 'Before the review')).toContainText('Analysers alone')
  await button(window, 'Review').click()
  await expect(region(window, 'Verdict')).toContainText('Changes requested', { timeout: 30_000 })
  await expect(window.getByRole('note').filter({ hasText: 'No model took part' })).toBeVisible()
  await expect(window.getByRole('article', { name: 'Selected finding' })).toContainText(/Found by the rule \S+/)
  await inspect(window, 'analysers-alone')
})

test('the editor works before there is a model, and the app says when it is ready', async ({ window }) => {
  await expect(region(window, 'Get a model')).toBeVisible()
  await button(window, 'Try an example').click()

  await drop(window, starterPath())
  await expect(region(window, 'Model')).toContainText('Ready to work offline')
  await button(window, 'New review').click()
  await expect(window.getByRole('main').getByRole('status')).toContainText('Ready to work offline')
  await expect(editor(window)).toContainText('def find_orders')
})

test('a 128 GB Mac is offered M2.7, and its licence comes before the download', async ({ app, window, hub }) => {
  await showM4Max(app, window)
  await expect(region(window, 'Get a model')).toContainText('MiniMax M2.7')
  await inspect(window, 'first-run')

  await button(window, 'Download').click()
  const question = window.getByRole('dialog')
  await expect(question).toContainText(/commercial/i)
  await expect(question).toContainText(nameOf(recommendation.permissive))
  await inspect(window, 'licence')
  await button(question, 'Cancel').click()
  expect(hub.requests).toEqual([])

  const progress = {
    phase: 'receiving',
    receivedBytes: 31e9,
    totalBytes: 84e9,
    bytesPerSecond: 11e6,
    secondsLeft: 4818,
  }
  await showM4Max(app, window, { 'm2.7': { presence: { kind: 'downloading', progress } } })
  await expect(window.getByRole('button', { name: 'Small one meanwhile' })).toBeVisible()
  await window.setViewportSize({ width: 900, height: 600 })
  await window.screenshot({ path: test.info().outputPath('downloading.png') })
  await button(window, 'All models').click()
  await expect(window.getByRole('main').getByRole('listitem').first()).toContainText(
    '31 GB of 84 GB · 11 MB/s · 1 h 20 min left',
  )
  await expect(row(window, nameOf(recommendation.meanwhile))).toContainText('To use meanwhile')
  await expect(row(window, /UD-Q2_K_XL/)).toBeHidden()
  await inspect(window, 'models')

  const stopped = { kind: 'partial', receivedBytes: 31e9, failure: 'The disk is full.' }
  await showM4Max(app, window, { 'm2.7': { presence: stopped } })
  await button(window, 'New review').click()
  await expect(region(window, 'Get a model').getByRole('alert')).toHaveText('The disk is full.')
  await button(window, 'All models').click()

  const crashed = { presence: { kind: 'ready', path: 'm2.7.gguf' }, crashed: true }
  await showM4Max(app, window, { 'm2.7': crashed }, { inUse: 'm2.7' })
  await expect(button(window, 'Use anyway')).toBeVisible()
  await expect(button(window, 'Load')).toBeDisabled()
})

test('the composer says when code would leave this machine', async ({ app, window }) => {
  const endpoint = { url: 'https://llm.example/v1', leavesMachine: true, hasKey: false, fromEnvironment: false }
  await showM4Max(app, window, {}, { inUse: 'endpoint', endpoint })
  await expect(window.getByRole('note')).toHaveText('Code leaves this machine. Reviews send it to llm.example.')
  await expect(window.getByText('stays on this machine')).toBeHidden()
})
