import { readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { answer } from '../../../engine/service/answer'
import { draftHandlers } from '../../../engine/service/window-api/drafts'
import { Inputs } from '../../../engine/service/window-api/inputs'
import { BLANK_DRAFT, inputOf, requestOf } from '../../../renderer/compose/draft'
import { METHODS } from '../../../shared/api'
import { temporaryRepository } from '../../support/repository'
import { freshHome } from '../history/support'

/** Each is another run of the app. */
function launch() {
  const inputs = new Inputs({ state: async () => ({ inUse: null }) }, { noteRecent() {} })
  const handlers = draftHandlers(inputs)
  return { inputs, call: (name, argument?) => answer(METHODS[name].argument, handlers[name], argument) }
}

function shop() {
  const made = temporaryRepository({ 'a/one.py': 'x = 1\n', 'b/two.py': 'y = 2\n' })
  onTestFinished(made.remove)
  return { ...made, one: join(made.root, 'a/one.py'), two: join(made.root, 'b/two.py') }
}

test('drafts outlive the process in a private, versioned file, and get new grants', async () => {
  const file = join(freshHome().home, 'drafts.json')
  const { root, one, two } = shop()
  const first = launch()
  const files = { ...BLANK_DRAFT, ...inputOf(await first.inputs.open([one, two])), usesProject: true, prove: true }
  const pasted = { ...BLANK_DRAFT, text: 'a = "\0合"\r\n', task: 'Sum', passes: 3 }
  const change = { ...BLANK_DRAFT, ...inputOf(await first.inputs.open([root])), target: { kind: 'pr', number: 0 } }
  expect(await first.call('keepDrafts', [files, pasted, change])).toMatchObject({ ok: true })
  expect([JSON.parse(readFileSync(file, 'utf8')).version, statSync(file).mode & 0o077]).toEqual([1, 0])

  const second = launch()
  const { drafts, missing } = (await second.call('keptDrafts')).value
  expect(second.inputs.requestOf(requestOf(drafts[0]))).toEqual(first.inputs.requestOf(requestOf(files)))
  expect([drafts[1], drafts[2].target, missing]).toEqual([pasted, change.target, []])
})

test('a file that has gone is named, and the one that is left is read as it is now', async () => {
  freshHome()
  const { one, two, write } = shop()
  const { inputs, call } = launch()
  await call('keepDrafts', [{ ...BLANK_DRAFT, ...inputOf(await inputs.open([one, two])) }])
  rmSync(two)
  write({ 'a/one.py': 'x = 2\n' })
  const { value } = await launch().call('keptDrafts')
  expect(value).toMatchObject({ drafts: [{ text: 'x = 2\n', selection: { names: ['one.py'] } }], missing: [two] })
})

test('the page cannot gain a path by keeping it in a draft', async () => {
  freshHome()
  const { root, one } = shop()
  const { call } = launch()
  for (const field of ['selection', 'project'])
    expect(await call('keepDrafts', [{ ...BLANK_DRAFT, [field]: { grant: root } }])).toMatchObject({ ok: false })
  await call('keepDrafts', [{ ...BLANK_DRAFT, paths: [one] }])
  expect((await call('keptDrafts')).value.drafts).toEqual([BLANK_DRAFT])
})
