import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect } from '@playwright/test'
import { docx, pdf, pdfText, wordParagraph } from '../support/documents'
import { passingTheCheck } from '../support/fit-script'
import { temporaryRepository } from '../support/repository'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { problem, report } from '../support/scripted-model'
import { button, drop, editor, inspect, menu, paste, region, test, willPick } from './app'

const GOOD = 'def total(prices):\n    return sum(prices)\n'
const BAD = 'def total(prices):\n    return sum(prices[1:])\n'
const SLOW = { timeout: 30_000 }

const cleanUps = []
test.afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())))

function repository(files) {
  const made = temporaryRepository(files)
  cleanUps.push(made.remove)
  return made
}

const BUG = problem({ title: 'The first price is left out', quote: 'return sum(prices[1:])' })

/** A model that finds those of `problems` that it is shown, once `gate` has opened. */
async function useScriptedModel(window, gate?, problems = [BUG]) {
  const review = async ({ shared }) => {
    await gate
    return report(...problems.filter(({ quote }) => shared.includes(quote)))
  }
  const endpoint = await scriptedEndpoint(passingTheCheck({ review }))
  cleanUps.push(endpoint.close)
  await window.evaluate(async (url) => {
    await crosscheck.setEndpoint({ settings: { url } })
    await crosscheck.chooseModel({ id: 'endpoint' })
  }, endpoint.url)
}

const before = (window) => region(window, 'Before the review')
const title = (window) => window.getByRole('heading', { level: 1 })

test('a paste is coloured and previewed, and a second review waits for the first', async ({ app, window }) => {
  let release = (_?) => {}
  await useScriptedModel(window, new Promise((resolve) => (release = resolve)))
  await inspect(window, 'empty')
  await paste(app, window, BAD)
  await expect(before(window)).toContainText('1 file, 2 lines · Correctness, Domain')
  await expect(before(window)).toContainText('The first review will tell')
  await expect(editor(window).locator('.cm-line > span').first()).toHaveText('def')
  await button(window, 'Review').click()
  await expect(window.getByRole('list', { name: 'Calls at work' })).toContainText('Correctness', SLOW)
  await window.getByRole('tab', { name: 'Activity' }).click()
  await expect(window.getByRole('tabpanel')).toContainText(/Resident memory now\d/)
  await inspect(window, 'at-work')

  await menu(app, 'new-review')
  await button(window, 'Backtest').click()
  await button(window, 'Queue review').click()
  await expect(window.getByRole('main')).toContainText('Queued behind 1 review')
  release()
  await expect(region(window, 'Verdict').getByRole('heading')).toHaveText('Verdict', SLOW)
})

test('dropped files are reviewed from disk, with a test command once it is confirmed', async ({ app, window }) => {
  await useScriptedModel(window)
  const { root } = repository({ 'shop/cart.py': BAD, 'shop/logo.png': '\0\0', 'AGENTS.md': 'Count every price.' })
  await drop(window, join(root, 'shop/cart.py'), join(root, 'shop/logo.png'))
  await expect(window.getByRole('list', { name: 'Skipped' })).toContainText('logo.png')
  await window.getByLabel('Let reviewers read its project').check()
  await expect(window.getByRole('list', { name: 'Will be read' })).toContainText('shop/cart.py')
  await expect(before(window)).toContainText('Compliance')

  await button(window, 'More').click()
  await window.getByLabel('Security').uncheck()
  await expect(before(window)).toContainText('Correctness, Domain, Compliance')
  await window.getByLabel('Test command').fill('ls shop')
  await inspect(window, 'files')
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async (...given) => {
      const { cancelId, detail } = given.at(-1)
      globalThis.asked = detail
      return { response: 1 - cancelId }
    }
  })
  await button(window, 'Review').click()
  await expect(region(window, 'Verdict')).toContainText('Changes requested', SLOW)
  expect(await app.evaluate(() => globalThis.asked)).toMatch(/^ls shop\n.*model-written code/s)
  await window.getByRole('tab', { name: 'Activity' }).click()
  await expect(window.getByRole('list', { name: 'Test runs' })).toContainText('As submittedPassed')
})

test('a repository offers its changes, and says in place when there are none', async ({ app, window }) => {
  await useScriptedModel(window)
  const { root, git, commit, write } = repository({ 'cart.py': GOOD })
  git('switch', '--create', 'discounts')
  commit({ 'cart.py': BAD })
  write({ 'tax.py': 'RATE = 0.2\n' })
  await willPick(app, root)
  await menu(app, 'open-repository')
  const files = window.getByRole('list', { name: 'Will be read' })
  await expect(files).toHaveText(/^tax.pyAdded/)

  await window.getByRole('radio', { name: 'Staged' }).check()
  await expect(window.getByRole('alert')).toContainText('No changes are staged')
  await expect(button(window, 'Review')).toBeDisabled()
  await window.getByRole('radio', { name: 'Branch' }).check()
  await expect(files).toHaveText(/^cart.pyModified.*2 changed lines$/)
  await inspect(window, 'repository')
  await button(window, 'Review').click()
  await expect(title(window)).toHaveText('discounts against main')
  await expect(region(window, 'Verdict')).toContainText('Changes requested', SLOW)
})

test('a recent commit, a range, or a branch with its uncommitted work is chosen and narrowed', async ({
  app,
  window,
}) => {
  await useScriptedModel(window)
  const { root, git, commit, write } = repository({ 'shop/cart.py': GOOD })
  git('switch', '--create', 'discounts')
  commit({ 'shop/cart.py': BAD }, 'Give a discount')
  const first = git('rev-parse', 'HEAD').trim()
  commit({ 'tax.py': 'RATE = 0.2\n' }, 'Add tax')
  write({ 'draft.py': 'LATER = 1\n' })
  await willPick(app, root)
  await menu(app, 'open-repository')
  const files = window.getByRole('list', { name: 'Will be read' }).getByRole('listitem')
  await window.getByRole('radio', { name: 'Branch' }).check()
  await window.getByLabel('With uncommitted work').check()
  await expect(files).toHaveText([/^shop.cart.py/, /^tax.py/, /^draft.py/])
  await window.getByLabel('Leave out').fill('{tax,vat}.py, *.md')
  await expect(files).toHaveText([/^shop.cart.py/, /^draft.py/])
  await window.getByLabel('Leave out').clear()

  await window.getByRole('radio', { name: 'Commit', exact: true }).check()
  await expect(files).toHaveText([/^tax.py/])
  await window.getByLabel('Recent commits').selectOption('')
  await window.getByLabel('Commit or range').fill('main..HEAD')
  await expect(files).toHaveCount(2)
  await window.getByLabel('Only in').fill('shop')
  await expect(files).toHaveText([/^shop.cart.py/])
  await window.getByLabel('Recent commits').selectOption(first)
  await inspect(window, 'commit')
  await button(window, 'Review').click()
  await expect(title(window)).toHaveText(`${first.slice(0, 7)} Give a discount`)
  await expect(region(window, 'Verdict')).toContainText('Changes requested', SLOW)
})

test('a pull request that has been fetched is reviewed by its number', async ({ app, window }) => {
  await useScriptedModel(window)
  const { root, git, commit } = repository({ 'cart.py': GOOD })
  git('switch', '--create', 'discounts')
  commit({ 'cart.py': BAD })
  git('update-ref', 'refs/pull/7/head', 'discounts')
  git('switch', 'main')
  await willPick(app, root)
  await menu(app, 'open-repository')
  await window.getByRole('radio', { name: 'Pull request' }).check()
  await expect(button(window, 'Review')).toBeDisabled()
  await window.getByLabel('Number').fill('7')
  await expect(window.getByRole('list', { name: 'Will be read' })).toHaveText(/^cart.pyModified.*2 changed lines$/)
  await button(window, 'Review').click()
  await expect(region(window, 'Verdict')).toContainText('Changes requested', SLOW)
  await expect(title(window)).toContainText('7')
  await expect(window.getByRole('article')).toContainText('cart.py:2')
})

test('a PDF, a Word file and a notebook are read and reviewed', async ({ window }, info) => {
  const claims = { 'plan.pdf': 'Sales double every week.', 'memo.docx': 'Costs never rise.' }
  const quotes = [...Object.values(claims), 'return sum(prices[1:])']
  await useScriptedModel(
    window,
    undefined,
    quotes.map((quote) => problem({ title: `Doubtful: ${quote}`, quote })),
  )
  const cells = [{ cell_type: 'code', source: BAD, metadata: {}, outputs: [] }]
  const files = {
    'plan.pdf': pdf(pdfText(claims['plan.pdf'])),
    'memo.docx': await docx(wordParagraph(claims['memo.docx'])),
    'cart.ipynb': JSON.stringify({ nbformat: 4, metadata: { language_info: { name: 'python' } }, cells }),
  }
  for (const [index, [name, content]] of Object.entries(files).entries()) {
    writeFileSync(info.outputPath(name), content)
    await drop(window, info.outputPath(name))
    await expect(title(window)).toHaveText(name)
    await button(window, 'Review').click()
    await expect(button(window, 'Edit and review again')).toBeVisible(SLOW)
    await expect(window.getByRole('article')).toContainText(`Doubtful: ${quotes[index]}`)
  }
})

test('one file shows in the editor until it is replaced, and bad input is refused', async ({ app, window }, info) => {
  await willPick(app, resolve('examples/orders.py'))
  await menu(app, 'open-file')
  await expect(editor(window)).toContainText('def find_orders')
  await expect(window.getByLabel('Let reviewers read its project')).toBeVisible()
  await paste(app, window, '# A note\n')
  await expect(window.getByLabel('Let reviewers read its project')).toBeHidden()
  await expect(title(window)).toHaveText('orders.py')

  await window.keyboard.press('ControlOrMeta+A')
  await window.keyboard.insertText('  ')
  await expect(title(window)).toHaveText('New review')
  await expect(window.getByRole('alert')).toContainText('The paste is empty')

  const binary = info.outputPath('image.png')
  writeFileSync(binary, Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]))
  await drop(window, binary)
  await expect(window.getByRole('alert')).toContainText('image.png')
  await expect(button(window, 'Review')).toBeDisabled()
})

test('the page has no Node, and its API takes no path', async ({ window }) => {
  expect(await window.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])
  const results = await window.evaluate(() =>
    Promise.all([
      crosscheck.startReview({ input: { kind: 'paths', paths: ['examples/orders.py'] } }),
      crosscheck.previewReview({ input: { kind: 'files', grant: 'examples/orders.py' } }),
      crosscheck.openDropped([new File([''], 'examples/orders.py')]),
    ]),
  )
  expect(results).toMatchObject(Array(3).fill({ failure: { code: 'usage' } }))
})

test.describe('with a model file that is missing', () => {
  test.use({ model: resolve('test-results/missing.gguf') })

  test('the review fails with a reason, and the text is kept', async ({ app, window }) => {
    await button(window, 'Try an example').click()
    await button(window, 'Review').click()
    await expect(window.getByRole('alert')).toContainText('missing.gguf')
    await expect(region(window, 'Verdict')).toBeHidden()
    await inspect(window, 'failed')
    await menu(app, 'review-again')
    await expect(editor(window)).toContainText('def find_orders')
  })
})

test("a paste's language is shown and can be changed, and a pasted path can be opened", async ({ app, window }) => {
  const language = window.getByLabel('Language')
  await paste(app, window, BAD)
  await expect(language.locator(':checked')).toHaveText('Python (found)', SLOW)
  await language.selectOption('Ruby')
  await before(window).getByText('1 file').click()
  await expect(before(window)).toContainText('paste.rb')
  await inspect(window, 'language')

  const { root } = repository({ 'cart.py': GOOD })
  await button(window, 'Clear').click()
  await editor(window).fill(join(root, 'cart.py'))
  await expect(button(window, 'Open it')).toBeVisible()
  await expect(button(window, 'Review')).toBeDisabled()
  await inspect(window, 'pasted-path')
  await app.evaluate(({ dialog }) => {
    const asked = []
    Object.assign(globalThis, { asked })
    dialog.showMessageBox = async (...given) => ({ response: asked.push(given.at(-1).detail) === 1 ? 1 : 0 })
  })
  await button(window, 'Open it').click()
  await expect.poll(() => app.evaluate(() => globalThis.asked)).toEqual([join(root, 'cart.py')])
  await expect(title(window)).toHaveText('New review')
  await button(window, 'Open it').click()
  await expect(title(window)).toHaveText('cart.py')
  await expect(editor(window)).toContainText('sum(prices)')
})
