import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { answer } from '../../../engine/service/answer'
import { inputHandlers } from '../../../engine/service/window-api/input-handlers'
import { Inputs } from '../../../engine/service/window-api/inputs'
import { BLANK_DRAFT, inputOf, requestOf } from '../../../renderer/compose/draft'
import { METHODS } from '../../../shared/api'
import { temporaryRepository } from '../../support/repository'
import { edit, problem, report, reviewText, reviewWith, scriptedModel } from '../../support/scripted-model'

let repository = null
afterEach(() => repository?.remove())

function host({ agrees = true, speed = null, models = { inUse: 'starter' } } = {}) {
  repository = temporaryRepository({ 'a/one.py': 'x = 1\n', 'b/two.py': 'y = 2\n' })
  const library = { open: vi.fn(), state: async () => models }
  const desktop = { noteRecent: vi.fn(), confirm: vi.fn(async () => agrees) }
  const service = { start: vi.fn(() => ({ id: 'one' })), recentSpeed: () => speed }
  const inputs = new Inputs(library, desktop)
  const handlers = inputHandlers(service, desktop, inputs)
  const call = (name, argument) => answer(METHODS[name].argument, handlers[name], argument)
  const open = (...paths) => inputs.open(paths.map((path) => join(repository.root, path)))
  return { library, desktop, service, inputs, call, open }
}

const filesOf = ({ selection }) => ({ kind: 'files', grant: selection.grant })

test('files in a repository are named from its root, whether or not the rest may be read', async () => {
  const { call, open } = host()
  const pathsOf = async (request) => (await call('previewReview', request)).value.files.map(({ path }) => path)
  expect(await pathsOf({ input: filesOf(await open('a/one.py', 'b')) })).toEqual(['a/one.py', 'b/two.py'])
  const one = await open('a/one.py')
  expect(one).toMatchObject({ selection: { file: { text: 'x = 1\n' } }, project: { folder: repository.root } })
  expect(await pathsOf({ input: filesOf(one) })).toEqual(['a/one.py'])
  expect(await pathsOf({ input: filesOf(one), project: one.project.grant })).toEqual(['a/one.py'])
})

test.each([
  [{ inUse: 'starter' }, true],
  [{ inUse: 'endpoint', endpoint: { leavesMachine: false } }, true],
  [{ inUse: 'endpoint', endpoint: { leavesMachine: true } }, false],
  [{ inUse: null }, false],
])('only a local model reads the repository by default: %j', async (models, isRead) => {
  const opened = await host({ models }).open('a/one.py')
  expect(requestOf({ ...BLANK_DRAFT, ...inputOf(opened) }).project).toBe(isRead ? opened.project.grant : undefined)
})

test.each(['a/one.py', 'a'])('the patch for %s applies at the root of its repository', async (opened) => {
  const { inputs, open } = host()
  const model = scriptedModel({ review: () => report(problem({ quote: 'x = 1' })), edit: () => edit(['1', '3']) })
  const { result } = await reviewWith(model, inputs.requestOf({ input: filesOf(await open(opened)), passes: 1 }))
  repository.write({ 'fix.patch': result.patch })
  repository.git('apply', 'fix.patch')
  expect(readFileSync(join(repository.root, 'a/one.py'), 'utf8')).toBe('x = 3\n')
})

test('a grant is good only for what it was given for', async () => {
  const { call, open, service } = host()
  const [file, folder] = [await open('a/one.py'), await open('a')]
  const target = { kind: 'local' }
  for (const request of [
    { input: { kind: 'files', grant: repository.root } },
    { input: filesOf(file), project: repository.root },
    { input: filesOf(file), project: file.selection.grant },
    { input: { kind: 'files', grant: file.project.grant } },
    { input: { kind: 'changes', grant: file.selection.grant, target } },
    { input: { kind: 'changes', grant: folder.selection.grant, target } },
    { input: { kind: 'paste', text: 'x' }, testCommand: 'true' },
  ]) {
    expect(await call('startReview', request)).toMatchObject({ failure: { code: 'usage' } })
  }
  expect(service.start).not.toHaveBeenCalled()
})

test.each([true, false])('a test command runs only if the user agrees: %s', async (agrees) => {
  const { call, open, service, desktop } = host({ agrees })
  const { value } = await call('startReview', { input: filesOf(await open('a')), testCommand: 'pytest' })
  expect(desktop.confirm.mock.calls[0][1]).toMatch(/^pytest\n/)
  expect(value).toEqual(agrees ? { review: 'one' } : null)
  const tests = service.start.mock.calls.map(([request]) => request.test)
  expect(tests).toMatchObject(agrees ? [{ command: 'pytest', cwd: join(repository.root, 'a') }] : [])
})

test('a repository opens at the change that it has', async () => {
  const { open } = host()
  expect((await open('')).target).toBeNull()
  repository.git('switch', '--create', 'work')
  expect((await open('')).target).toEqual({ kind: 'branch' })
  repository.write({ 'c.py': 'z = 3\n' })
  expect((await open('')).target).toEqual({ kind: 'local' })
})

test('the shards of a model are put in use by the first', async () => {
  const { open, library } = host()
  expect(await open('m-2.gguf', 'm-1.gguf')).toEqual({ kind: 'model' })
  expect(library.open.mock.calls).toEqual([[join(repository.root, 'm-1.gguf')]])
})

test('a paste comes back revised', async () => {
  const script = {
    review: ({ shared }) => (shared.includes('a - b') ? report(problem({ quote: 'return a - b' })) : report()),
    edit: () => edit(['a - b', 'a + b']),
  }
  const { state } = await reviewText('def add(a, b):\n    return a - b\n', script)
  expect((await host().inputs.reopen(state)).file).toEqual({
    name: 'shop.py',
    text: 'def add(a, b):\n    return a + b\n',
  })
})

test('the estimate is what each reviewer usually leads to, plus the reading, at the measured speeds', async () => {
  const speed = { outputTokensPerSecond: 10, promptTokensPerSecond: 100, outputTokensPerReading: 500 }
  const input = { kind: 'paste', name: 'a.py', text: 'x = 12\n'.repeat(100) }
  const { value } = await host({ speed }).call('previewReview', { input, effort: 'quick' })
  expect(value.seconds).toBeCloseTo((2 * 500) / 10 + 700 / 3.5 / 100)
})

test('there is no estimate until a review has been measured', async () => {
  const { value } = await host().call('previewReview', { input: { kind: 'paste', text: 'x = 1' } })
  expect(value.seconds).toBeNull()
})
