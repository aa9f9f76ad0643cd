import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { History } from '../../../engine/history/history'
import { CrosscheckError } from '../../../shared/errors'
import { fold } from '../../../shared/fold'
import { canResume, INTERRUPTED } from '../../../shared/history'
import { emptyReview } from '../../../shared/state'
import { scratchFolder } from '../../support/command'
import { Raw } from '../../support/scripted-model'
import { bytesIn, CODE, freshHome, hangingAtVotes, request, SCRIPT, serviceWith } from './support'

const titles = (service, search = '') => service.list({ search }).reviews.map(({ title }) => title)

test('another process reads a review back as it was, with what the user did afterwards', async () => {
  freshHome()
  const { service } = serviceWith()
  const { id, done } = service.start(request())
  const state = await done
  expect(state.edits).toHaveLength(1)
  const other = serviceWith().service
  expect(await other.open(id)).toEqual(state)
  expect(other.list().reviews).toMatchObject([{ id, verdict: 'CHANGES REQUESTED', canResume: false }])

  const heard = vi.fn()
  other.subscribe(heard)
  const { edits } = state
  await other.triage(id, (triage) => triage.chooseEdit(edits[0].id, false))
  expect(heard.mock.calls.map(([{ type }]) => type)).toEqual(['edit-chosen', 'aggregated', 'rated'])
  await vi.waitFor(() => expect(service.stateOf(id).declinedEdits).toEqual(edits), 20_000)
})

test('streamed tokens are stored joined, and a late joiner gets all of them', async () => {
  freshHome()
  const { service, model } = serviceWith()
  const generate = model.generate
  model.generate = (call, options) => {
    for (let token = 0; token < 200; token++) options.onProgress({ promptRead: 1, thought: 'a', answer: '', tokens: 1 })
    return generate(call, options)
  }
  const { id, done } = service.start(request())
  const { calls } = await done
  const events = service.events(id)
  expect(events.filter(({ type }) => type === 'call-progress').length).toBeLessThanOrEqual(model.calls.length * 2)
  expect(fold(emptyReview(id), events).calls).toEqual(calls)
})

test('finished calls are a cache, which counts as cached tokens and no speed', async () => {
  freshHome()
  const first = await serviceWith().service.start(request()).done
  const { service, asked } = serviceWith()
  const again = await service.start(request()).done
  expect(asked()).toEqual([])
  expect(again.edits).toEqual(first.edits)
  const { promptTokens } = first.usage
  expect(again.usage).toEqual({ promptTokens, cachedTokens: promptTokens, outputTokens: 0 })
  expect(Math.max(...again.tokensBySecond)).toBe(0)

  expect((await service.start(request({ cache: false })).done).usage).toEqual(first.usage)
  const measuring = serviceWith(SCRIPT, { remembers: false }).service
  expect((await measuring.start(request()).done).usage).toEqual(first.usage)
  expect(titles(service)).toHaveLength(3)
})

test('an answer that did not parse is not cached', async () => {
  freshHome()
  await serviceWith({ review: () => new Raw('Looks fine!') }).service.start(request()).done
  expect((await serviceWith().service.start(request()).done).verdict).toBe('CHANGES REQUESTED')
})

test.each([
  ['Stop', (service, id) => service.stop(id), { kind: 'stopped' }],
  ['a quit', (service) => service.dispose(), INTERRUPTED],
])('after %s, a review resumes from its stored plan and repeats no finished call', async (_, cut, ending) => {
  freshHome()
  const cwd = scratchFolder({ 'total.txt': CODE })
  const { script, reached } = hangingAtVotes()
  const before = serviceWith(script)
  const input = { kind: 'paths', paths: ['total.txt'], cwd }
  const { id, done } = before.service.start(request({ input, passes: 1, cache: false }))
  await reached
  await cut(before.service, id)
  expect(await done).toMatchObject({ ending, verdict: 'CHANGES REQUESTED' })
  expect(before.models.forgiveCrash).not.toHaveBeenCalled()
  rmSync(join(cwd, 'total.txt'))

  const { service, asked, models } = serviceWith()
  const state = await (await service.resume(id)).done
  expect(state).toMatchObject({ id, ending: { kind: 'done' }, incomplete: [] })
  expect(state.edits).toHaveLength(1)
  expect(asked()).not.toContain('review')
  expect(models.forgiveCrash).toHaveBeenCalledWith('scripted')
  expect(titles(service)).toEqual(['total.txt'])
  await expect(service.resume(id)).rejects.toThrow('nothing left to do')
})

test('calls that failed are asked again, but not one whose second try was answered', async () => {
  freshHome()
  let reviews = 0
  const lost = () => Promise.reject(new Error('The connection was lost.'))
  const script = { review: (prompt) => (reviews++ ? SCRIPT.review(prompt) : lost()), vote: lost }
  const { id, done } = serviceWith(script).service.start(request({ passes: 1 }))
  expect(canResume(await done)).toBe(true)
  const { service, asked } = serviceWith()
  expect(canResume(await (await service.resume(id)).done)).toBe(false)
  expect(asked()).toContain('vote')
  expect(asked()).not.toContain('review')
})

test('a resume that cannot get its model loses no finding', async () => {
  freshHome()
  const { script, reached } = hangingAtVotes()
  const { service, models } = serviceWith(script)
  const { id, done } = service.start(request())
  await reached
  service.stop(id)
  const { findings } = structuredClone(await done)
  models.acquire.mockRejectedValue(new CrosscheckError('model', 'Out of memory.'))
  const state = await (await service.resume(id)).done
  expect(state).toMatchObject({ ending: { kind: 'failed' }, findings })
  expect(canResume(state)).toBe(true)
})

test('a review is running while its process lives, and interrupted once that has died', async () => {
  const { home } = freshHome()
  const { script, reached } = hangingAtVotes()
  const { id } = serviceWith(script).service.start(request())
  await reached
  const { service } = serviceWith()
  await vi.waitFor(() => expect(Object.keys(service.stateOf(id).findings)).not.toEqual([]), 20_000)
  expect(service.list().reviews).toMatchObject([{ ending: null, isElsewhere: true }])
  await expect(service.resume(id)).rejects.toThrow('still running')
  await expect(service.delete(id)).rejects.toThrow('A command is running')

  rmSync(join(home, 'history', 'running'), { recursive: true })
  expect(service.list().reviews).toMatchObject([{ ending: INTERRUPTED, canResume: true }])
  const { updatedAt } = fold(emptyReview(id), new History().events(id))
  expect(await service.open(id)).toMatchObject({ ending: INTERRUPTED, updatedAt, rating: { confidence: 'low' } })
})

test('reviews queue, and one that is stopped in the queue ends at once and lets nobody past', async () => {
  freshHome()
  const { script, reached } = hangingAtVotes()
  const { service } = serviceWith(script)
  const [first, second, third] = [CODE, 'two', 'three'].map((text) => service.start(request({}, text)))
  await reached
  service.stop(second.id)
  expect(await second.done).toMatchObject({ ending: { kind: 'stopped' }, isQueued: false, passes: [] })
  expect(service.stateOf(third.id)).toMatchObject({ isQueued: true, passes: [] })
  await service.delete(first.id)
  expect((await third.done).verdict).toBe('APPROVED')
  expect(service.has(first.id)).toBe(false)
})

test('search finds titles, code and findings, and takes any text', async () => {
  freshHome()
  const { service } = serviceWith()
  await service.start(request()).done
  await service.start(request({ task: 'Grüße "NEAR" OR' }, 'other_name = 1', 'notes.txt')).done
  for (const search of ['TOTAL.t', 'zanzi', 'quokka prices[0] -'])
    expect(titles(service, search)).toEqual(['total.txt'])
  for (const search of ['other_name', 'otes', 'grüße', '"NEAR" OR'])
    expect(titles(service, search)).toEqual(['notes.txt'])
  for (const search of ['quokka OR other', '"', '*', 'text:quokka', '%', "'", '(\0'])
    expect(service.list({ search })).toMatchObject({ reviews: [], notice: null })
  expect(service.list({ limit: 1 })).toMatchObject({ reviews: [{ title: 'notes.txt' }], hasMore: true })
})

test('delete leaves no byte of the review, and takes nothing from another', async () => {
  const { home } = freshHome()
  const { service, model } = serviceWith()
  await service.start(request({}, 'kept = 1', 'kept.txt')).done
  const long = CODE + Array.from({ length: 3000 }, (_, line) => `// wombat${line}`).join('\n')
  const first = await service.start(request({}, long)).done
  const second = await service.start(request({}, long)).done
  await service.delete(first.id)
  const asked = model.calls.length
  const third = await service.start(request({}, long)).done
  expect(model.calls).toHaveLength(asked)

  await service.delete(second.id)
  await service.delete(third.id)
  expect(titles(service)).toEqual(['kept.txt'])
  expect(titles(service, 'kept = 1')).toEqual(['kept.txt'])
  expect(() => service.stateOf(first.id)).toThrow('no longer there')
  const bytes = bytesIn(home)
  expect(bytes).toContain('kept = 1')
  expect(bytes.match(/zanzibar|quokka|wombat|prices/gi)).toBeNull()
})

test('a review runs although the history cannot be written, says so, and is saved once it can be', async () => {
  const { home } = freshHome({ history: 'A file is in the way.' })
  const { service } = serviceWith()
  const state = await service.start(request()).done
  expect(state).toMatchObject({ verdict: 'CHANGES REQUESTED', historyNote: expect.stringContaining('not being saved') })
  expect(service.list()).toMatchObject({ reviews: [{ id: state.id }], notice: expect.stringContaining('history.db') })
  expect(fold(emptyReview(state.id), service.events(state.id))).toEqual(state)

  rmSync(join(home, 'history'))
  await service.dispose()
  expect(serviceWith().service.stateOf(state.id)).toMatchObject({ edits: state.edits, historyNote: null })
})
