import { expect, test, vi } from 'vitest'
import { answer } from '../../../electron/answer'
import { batched } from '../../../electron/batch'
import { createHandlers } from '../../../electron/handlers'
import { CALLS } from '../../../shared/api'

const input = { kind: 'paste', text: 'x = 1' }

function host(picked: string | null = null) {
  const service = { start: vi.fn(() => ({ id: 'one' })), reviews: () => [] }
  const handlers = createHandlers(service, async () => picked)
  return { service, call: (name, argument?) => answer(CALLS[name].argument, handlers[name], argument) }
}

test.each([
  [{ input: { kind: 'paths', paths: ['a.py'] } }, 'input.kind'],
  [{ input, model: 'a.gguf' }, 'model'],
  [{ input, passes: 0 }, 'passes'],
])('%j is refused, naming %s', async (request, field) => {
  const { service, call } = host()
  expect(await call('startReview', request)).toEqual({
    ok: false,
    failure: { code: 'usage', message: expect.stringContaining(field) },
  })
  expect(service.start).not.toHaveBeenCalled()
})

test.each([
  ['/weights/big.gguf', '/weights/big.gguf'],
  [null, 'starter'],
])('after picking %s, a review uses %s', async (picked, model) => {
  const { service, call } = host(picked)
  await call('chooseModel', 'file')
  expect(await call('startReview', { input })).toEqual({ ok: true, value: { review: 'one' } })
  expect(service.start).toHaveBeenCalledWith(expect.objectContaining({ model, passes: 2 }))
})

test('a picked file arrives with its name and not its path', async () => {
  expect(await host('examples/orders.py').call('pickFile')).toEqual({
    ok: true,
    value: { name: 'orders.py', text: expect.stringContaining('def find_orders') },
  })
})

test('events are sent in order, once each', () => {
  vi.useFakeTimers()
  const sent = []
  const push = batched(50, (items) => sent.push(items))
  push(1)
  push(2)
  vi.runAllTimers()
  push(3)
  vi.runAllTimers()
  vi.useRealTimers()
  expect(sent).toEqual([[1, 2], [3]])
})
