import { expect, test } from 'vitest'
import { foldReviews } from '../../../renderer/app/store'
import { columnsOf, resolveSelection } from '../../../renderer/board/columns'
import { BLANK_DRAFT, draftOf, requestOf } from '../../../renderer/compose/draft'
import { sparklinePoints, speedOf } from '../../../renderer/review/speed'
import { describeFindings, outcomeOf } from '../../../renderer/review/wording'
import { PageRequest } from '../../../shared/api/inputs'
import { DOWNLOADING, FINISHED, VERIFYING } from '../../e2e/scripted-review'

const stamp = (bodies, review = 'a') => bodies.map((body, at) => ({ ...body, review, sequence: at + 1, at: at * 1000 }))
const events = stamp([...DOWNLOADING, ...VERIFYING, ...FINISHED])
const running = foldReviews({}, stamp([...DOWNLOADING, ...VERIFYING])).a
const finished = foldReviews({}, events).a
const layout = (review) =>
  columnsOf(review.findings, {}, review.ending !== null).map(({ name, cards, nits }) => [
    name,
    cards.length,
    nits.length,
  ])

test('events that overlap a snapshot count once, and reviews stay apart', () => {
  const reviews = foldReviews({ a: running }, [...events, ...stamp(DOWNLOADING, 'b')])
  expect(reviews.a).toEqual(finished)
  expect(outcomeOf(reviews.b).word).toBe('Preparing the model')
})

test('a running review has every column, and a finished one only those in use', () => {
  expect(layout(running)).toEqual([
    ['Found', 0, 0],
    ['Merged', 1, 0],
    ['Verifying', 1, 0],
    ['Confirmed', 1, 1],
    ['Dropped', 1, 0],
  ])
  expect(layout(finished)).toEqual([
    ['Confirmed', 2, 1],
    ['Unverified', 1, 0],
    ['Dropped', 1, 0],
  ])
  expect(describeFindings(finished)).toBe('2 blockers, 1 suggestion, 1 nit · 2 with a fix')
})

test('a stopped review keeps its unfinished findings, after the confirmed ones', () => {
  expect(layout({ ...running, ending: { kind: 'stopped' } }).map(([name]) => name)).toEqual([
    'Confirmed',
    'Merged',
    'Verifying',
    'Dropped',
  ])
})

test('a selection follows a duplicate to its finding', () => {
  expect(resolveSelection(running, 'sql2').id).toBe('sql')
})

test.each([
  [{ kind: 'done' }, 'Approved'],
  [{ kind: 'stopped' }, 'Stopped'],
  [{ kind: 'failed', failure: { code: 'too-long', message: '' } }, 'Not reviewed'],
  [{ kind: 'failed', failure: { code: 'model', message: '' } }, 'Failed'],
])('an approval that ends %j reads %s', (ending, word) => {
  expect(outcomeOf({ ...finished, verdict: 'APPROVED', ending }).word).toBe(word)
})

test('speed leaves out idle seconds, and a sparkline starts from zero', () => {
  expect(speedOf({ ...finished, tokensBySecond: [0, 10, 0, 30] })).toBe(20)
  expect(sparklinePoints([0, 5, 10], 100, 20)).toBe('0.0,20.0 50.0,10.0 100.0,0.0')
})

test.each([
  BLANK_DRAFT,
  {
    ...BLANK_DRAFT,
    agents: ['qa'],
    revise: false,
    text: 'a\r\n',
    name: 'a.py',
    task: 'Add',
    domain: 'web',
    effort: 'deep',
    passes: 3,
    trustModel: true,
  },
])('a draft comes back from its request unchanged', (draft) => {
  expect(draftOf(PageRequest.parse(requestOf(draft)))).toEqual(draft)
})
