import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { passingTheCheck } from '../support/fit-script'
import { scriptedEndpoint } from '../support/scripted-endpoint'
import { edit, problem, report } from '../support/scripted-model'
import { button, drop, enabledInMenu, inspect, listed, menu, region, test, willPick } from './app'

test.use({ model: null })

const CODE = `def first_row(page, size):
    return page * size


def discounted(price, percent):
    return price * percent / 100


def is_adult(age):
    return age > 18
`
const BUGS = [
  { title: 'The first page is skipped', quote: 'return page * size', mended: 'return (page - 1) * size' },
  {
    title: 'The discount is charged',
    quote: 'return price * percent / 100',
    mended: 'return price - price * percent / 100',
  },
  { title: 'Eighteen counts as a child', quote: 'return age > 18', mended: 'return age >= 18' },
]
const [PAGE, DISCOUNT, AGE] = BUGS
const mend = (...bugs) => bugs.reduce((text, { quote, mended }) => text.replace(quote, mended), CODE)

let server: Awaited<ReturnType<typeof scriptedEndpoint>>
test.afterEach(() => server.close())

/** Reviews a real file, through a model that reports those of `bugs` that are in it. */
async function reviewFile(window, home, bugs, code = CODE) {
  server = await scriptedEndpoint(
    passingTheCheck({
      review: ({ shared }) =>
        report(
          ...bugs
            .filter(({ quote, mended }) => shared.includes(quote) && !shared.includes(mended))
            .filter(({ after }) => !after || shared.includes(after.mended.split('\n')[0]))
            .map(({ title, quote }) => problem({ title, quote })),
        ),
      edit: ({ ask }) =>
        edit(...bugs.filter(({ title }) => ask.includes(title)).map(({ quote, mended }) => [quote, mended])),
    }),
  )
  writeFileSync(
    join(home, 'settings.json'),
    JSON.stringify({ version: 1, model: 'endpoint', endpoint: { url: server.url } }),
  )
  await window.reload()
  await expect(region(window, 'Model')).toContainText('Local server')
  const path = join(home, 'shop', 'shop.py')
  mkdirSync(join(home, 'shop'))
  writeFileSync(path, code)
  await drop(window, path)
  // Only at this effort does a later pass find anything.
  if (bugs.some(({ after }) => after)) await window.getByText('Deep', { exact: true }).click()
  await start(window)
  return path
}

async function start(window) {
  await button(window, 'Review').click()
  await expect(button(window, 'Edit and review again')).toBeVisible()
}

const entry = (window, { title }) => listed(window, title)

test('edits are chosen, applied to the file and undone', async ({ app, window, home }) => {
  const path = await reviewFile(window, home, [PAGE, DISCOUNT])
  const onDisk = () => readFileSync(path, 'utf8')
  await expect(region(window, 'Confidence')).toContainText('Once the 2 fixes are applied')
  await menu(app, 'show-revision')
  const discount = window.getByRole('group', { name: DISCOUNT.title })
  await button(discount, 'Reject').click()
  await expect(discount).toContainText('Rejected')
  expect(onDisk()).toBe(CODE)
  await button(window, 'Apply to files').click()
  await expect.poll(onDisk).toBe(mend(PAGE))
  await button(window, 'Undo').click()
  await expect.poll(onDisk).toBe(CODE)
  await button(window, 'Apply to files').click()
  await expect.poll(onDisk).toBe(mend(PAGE))

  await window.keyboard.press('a')
  await expect(window.getByText('Your files are behind your choices: 1 edit to add.')).toBeVisible()
  await inspect(window, 'behind')
  await menu(app, 'apply-edits')
  await expect.poll(onDisk).toBe(mend(PAGE, DISCOUNT))

  writeFileSync(path, '# Changed elsewhere.\n')
  await button(window, 'Undo apply').click()
  await expect(window.getByRole('alert')).toContainText('has changed since it was read')
  expect(onDisk()).toBe('# Changed elsewhere.\n')
  writeFileSync(path, mend(PAGE, DISCOUNT))
  await button(window, 'Undo apply').click()
  await expect.poll(onDisk).toBe(CODE)

  const patch = join(home, 'shop.patch')
  await willPick(app, patch)
  await button(window, 'Export').click()
  await button(window, 'Save as Patch…').click()
  await expect(window.getByText('Saved shop.patch.')).toBeVisible()
  expect(readFileSync(patch, 'utf8')).toContain(`+    ${DISCOUNT.mended}`)

  await menu(app, 'show-passes')
  await expect(region(window, 'What pass 1 found')).toContainText('2 confirmed · 2 edits')
  await expect(window.getByLabel('shop.py with accepted edits')).toContainText(PAGE.mended)
  await button(window, 'Export').click()
  await inspect(window, 'passes')
  await window.keyboard.press('Escape')
  await window.getByLabel('Compare from').selectOption('After pass 1')
  await expect(window.getByText('No difference')).toBeVisible()
})

test('a finding is dismissed for the team, with a reason', async ({ window, home }) => {
  await reviewFile(window, home, [DISCOUNT])
  // Or the checkout, which holds the test's folder, would be taken for the project.
  mkdirSync(join(home, 'shop', '.git'))
  await window.keyboard.press('j')
  await expect(entry(window, DISCOUNT)).toBeFocused()
  await window.keyboard.press('d')
  await window.keyboard.type('Callers mean the amount')
  await window.getByText('Dismiss for the team').click()
  await window.getByRole('dialog').getByRole('button', { name: 'Dismiss', exact: true }).click()
  await expect(listed(window, 'Dismissed 1')).toBeVisible()
  const folder = join(home, 'shop', '.crosscheck', 'dismissals')
  expect(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')).toContain('reason = "Callers mean the amount"')
})

test('a finding dismissed by keyboard stays away when the code is reviewed again', async ({ app, window, home }) => {
  const bugs = [...BUGS]
  const path = await reviewFile(window, home, bugs)
  const press = (key) => window.keyboard.press(key)
  await press('j')
  await expect(entry(window, DISCOUNT)).toBeFocused()
  await press('c')
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain(`shop.py:6: ${DISCOUNT.title}`)

  await press('d')
  await press('Enter')
  await expect(listed(window, 'Dismissed 1')).toBeVisible()
  await expect(entry(window, AGE)).toBeFocused()
  await press('u')
  await expect(entry(window, DISCOUNT)).toContainText('Fix ready')
  await press('ArrowUp')
  await press('d')
  await window.keyboard.type('Callers mean the amount')
  await press('Enter')
  await expect(listed(window, 'Dismissed 1')).toBeVisible()

  const added = { title: 'Tax is truncated', quote: 'return int(net * 0.2)', mended: 'return round(net * 0.2, 2)' }
  bugs.push(added)
  writeFileSync(path, `def tax(net):\n    ${added.quote}\n\n\n${mend(PAGE)}`)
  await button(window, 'Edit and review again').click()
  await start(window)
  await expect(window.getByText('Since the last review: 1 new, 1 still there, 1 fixed')).toBeVisible()
  await expect(entry(window, added)).toContainText('New')
  await expect(entry(window, AGE)).toContainText('Still there')
  await menu(app, 'show-board')
  await expect(region(window, 'Fixed')).toContainText(PAGE.title)
  await region(window, 'Dismissed').getByRole('button').click()
  await expect(window.getByRole('article')).toContainText('You dismissed it: Callers mean the amount')
  await inspect(window, 'again')

  await app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function (options) {
      this.items.find(({ label }) => label === 'Restore').click()
      options?.callback?.()
    }
  })
  await entry(window, DISCOUNT).click({ button: 'right' })
  await expect(entry(window, DISCOUNT)).toContainText('Restored')
  expect(await window.evaluate(() => crosscheck.dismissals())).toMatchObject({ value: [] })
})

test('the menu bar offers only what would do something', async ({ app, window, home }) => {
  const ids = ['new-review', 'start-review', 'stop-review', 'resume-review', 'review-again', 'show-activity']
  ids.push('accept-edit', 'reject-edit', 'mute-rule', 'export-patch', 'apply-edits', 'undo-apply')
  const offers = (...enabled) => expect.poll(() => enabledInMenu(app, ids)).toEqual(['new-review', ...enabled])
  await offers()
  await reviewFile(window, home, [PAGE])
  await offers('review-again', 'show-activity', 'reject-edit', 'export-patch', 'apply-edits')
  await menu(app, 'apply-edits')
  await offers('review-again', 'show-activity', 'reject-edit', 'export-patch', 'undo-apply')
  await menu(app, 'reject-edit')
  await offers('review-again', 'show-activity', 'accept-edit', 'apply-edits', 'undo-apply')
  await menu(app, 'show-activity')
  await expect(window.getByRole('tab', { name: 'Activity' })).toHaveAttribute('aria-selected', 'true')
  await offers('review-again', 'show-activity', 'apply-edits', 'undo-apply')
  await menu(app, 'review-again')
  await offers('start-review')
})

test('rejecting an edit rejects one that needs its import, says so, and can be undone', async ({
  app,
  window,
  home,
}) => {
  const importing = { title: 'Rounds down', quote: 'PAGES = 7 // 2', mended: 'import math\nPAGES = math.ceil(7 / 2)' }
  const leaning = { title: 'Pi is too rough', quote: 'return 3 * r', mended: 'return math.pi * r', after: importing }
  await reviewFile(
    window,
    home,
    [importing, leaning],
    `${importing.quote}\n\n\n${CODE}\n\ndef arc(r):\n    ${leaning.quote}\n`,
  )
  await menu(app, 'show-revision')
  const [first, second] = [importing, leaning].map(({ title }) => window.getByRole('group', { name: title }))
  await expect(second).toContainText('Accepted')
  await button(first, 'Reject').click()
  await expect(window.getByText('Also rejected 1 edit that would break without it: “Pi is too rough”.')).toBeVisible()
  await expect(second).toContainText('Rejected')
  await window.keyboard.press('u')
  await expect(second).toContainText('Accepted')

  await button(first, 'Reject').click()
  await expect(second).toContainText('Rejected')
  await button(second, 'Accept').click()
  await expect(window.getByRole('alert')).toContainText('This edit needs one that you rejected. It uses math')
})

test('a muted rule is listed in Settings, where it can be forgotten', async ({ app, window, home }) => {
  await reviewFile(window, home, [], 'def add(item, basket=[]):\n    basket.append(item)\n    return basket\n')
  await expect(button(window, 'Mute rule')).toBeVisible()
  await window.keyboard.press('m')
  await expect(listed(window, 'Dismissed 1')).toBeVisible()
  await expect(listed(window, 'shop.py:1')).toBeFocused()
  await menu(app, 'show-settings')
  const list = window.getByRole('list', { name: 'Dismissals and muted rules' })
  await expect(list).toContainText('B006')
  await button(list, 'Forget').click()
  await expect(list).not.toContainText('B006')
})
