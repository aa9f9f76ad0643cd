import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { edit, problem, report, reviewText, vote } from '../../support/scripted-model'

const CODE = 'def first():\n    return 1 / 0\n\n\ndef second():\n    return [][0]\n'
const FOUND = [
  problem({ title: 'Divides by zero', quote: '1 / 0', tier: 'SUGGESTION' }),
  problem({ title: 'Indexes an empty list', quote: '[][0]' }),
]
const SCRIPT = {
  review: () => report(...FOUND),
  edit: ({ ask }) => edit(ask.includes('Divides') ? ['1 / 0', '1 / 2'] : ['[][0]', '[3][0]']),
}
const REQUEST = { agents: ['correctness'], passes: 1 }

/** The blocker's skeptics wait until they are let go. */
function held() {
  let letGo: () => void
  const allowed = new Promise((resolve) => {
    letGo = resolve
  })
  return { letGo, vote: ({ ask }) => (ask.includes('Indexes') ? allowed.then(() => vote(true)) : vote(true)) }
}

test('an edit is made and judged while other skeptics run, with the same calls and result', async () => {
  const { letGo, vote } = held()
  const judge = vi.fn(({ ask }) => ({
    reason: '',
    better: /Version A:.*(1 \/ 0|\[\]\[0\]).*Version B/s.test(ask) ? 'B' : 'A',
  }))
  const running = reviewText(CODE, { ...SCRIPT, vote, judge }, REQUEST)
  await vi.waitFor(() => expect(judge).toHaveBeenCalledTimes(2), 20_000)
  letGo()
  const overlapped = await running
  const plain = await reviewText(CODE, { ...SCRIPT, judge }, REQUEST)

  expect(overlapped.state.edits.map(({ findings }) => findings)).toEqual([['1-correctness-2'], ['1-correctness-1']])
  expect(overlapped.state.edits).toEqual(plain.state.edits)
  expect(overlapped.calls.map(({ seed }) => seed).sort()).toEqual(plain.calls.map(({ seed }) => seed).sort())
  expect(overlapped.calls.filter(({ kind }) => kind === 'edit')).toHaveLength(2)
})

test('a stop waits for the edits that have begun, so nothing follows the end', async () => {
  const [skeptics, editor] = [held(), held()]
  const controller = new AbortController()
  const slowEdit = vi.fn(() => editor.vote({ ask: 'Indexes' }))
  const running = reviewText(CODE, { ...SCRIPT, vote: skeptics.vote, edit: slowEdit }, REQUEST, {
    signal: controller.signal,
  })
  await vi.waitFor(() => expect(slowEdit).toHaveBeenCalled(), 20_000)
  controller.abort()
  skeptics.letGo()
  await setImmediate()
  editor.letGo()
  const { events, state } = await running
  await setImmediate()
  expect(events.at(-1)).toMatchObject({ type: 'ended', ending: { kind: 'stopped' } })
  expect(Object.values(state.calls).filter(({ status }) => status === 'queued')).toEqual([])
})

test('a refuted finding gets no edit, and nor does any with edits off', async () => {
  const refuted = await reviewText(CODE, { ...SCRIPT, vote: () => vote(false) }, REQUEST)
  const off = await reviewText(CODE, SCRIPT, { ...REQUEST, revise: false })
  expect([...refuted.calls, ...off.calls].filter(({ kind }) => kind === 'edit')).toEqual([])
})
