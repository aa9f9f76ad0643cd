import { expect, test } from 'vitest'
import { shelve } from '../../../renderer/library/shelves'
import { describeTimeLeft } from '../../../renderer/library/wording'

const model = (id, kind = 'absent', tooLarge = false) => ({ id, presence: { kind }, tooLarge })
const NONE = { best: null, permissive: null, meanwhile: null }

test.each([
  [0.2, '1 s left'],
  [59.6, '1 min left'],
  [3590, '1 h 0 min left'],
  [4818, '1 h 20 min left'],
])('%d seconds read as %s', (seconds, words) => expect(describeTimeLeft(seconds)).toBe(words))

test.each([
  ['absent', ['big', 'small'], []],
  ['ready', ['big'], ['small']],
])('with the best model %s, %j are suggested', (kind, suggested, fitting) => {
  const models = [model('small'), model('big', kind), model('huge', 'absent', true), model('mine', 'ready', true)]
  expect(shelve({ models, recommendation: { ...NONE, best: 'big', meanwhile: 'small' } })).toMatchObject({
    suggested: suggested.map((id) => ({ model: { id } })),
    fitting: fitting.map((id) => ({ id })),
    present: [{ id: 'mine' }],
    tooLarge: [{ id: 'huge' }],
  })
})

test('a machine too small for the catalogue is offered the starter', () => {
  const { suggested } = shelve({ models: [model('starter')], recommendation: NONE })
  expect(suggested).toMatchObject([{ model: { id: 'starter' } }])
})
