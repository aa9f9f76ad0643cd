import { expect, test } from 'vitest'
import { groupsOf } from '../../../renderer/sidebar/groups'

const review = (id, project, startedAt) => ({
  id,
  project,
  startedAt,
  sequence: 1,
  title: id,
  ending: { kind: 'done' },
  verdict: 'APPROVED',
})
const commit = (review, open = []) => ({ id: 'a41f', review, isPending: !review, open, mended: 0, carried: 0 })
const group = (reviews, watched = [], search = '') =>
  groupsOf({ listing: { reviews, search }, lengths: {}, folded: [] }, { reviews: {}, shown: null }, watched)

test('projects are ordered by their latest review, and those of one name are told apart', () => {
  const groups = group([review('a', '/work/shop', 3), review('b', null, 2), review('c', '/old/shop', 1)])
  expect(groups.map(({ name }) => name)).toEqual(['work/shop', 'Pastes', 'old/shop'])
})

test("a watched repository's commits are in its group once, and old ones only while something is open", () => {
  const reviews = Array.from({ length: 9 }, (_, at) => review(`r${at}`, '/shop', 9 - at))
  const commits = [commit(null), ...reviews.map((one) => commit(one, one.id === 'r8' ? [{ tier: 'BLOCKER' }] : []))]
  const watched = [{ root: '/shop', commits }]
  const [shop, ...others] = group(reviews.slice(0, 7), watched)
  expect(others).toEqual([])
  expect(shop.entries.map(({ id }) => id)).toEqual(['r0', 'r1', 'r2', 'r3', 'r4', 'r8'])
  expect(shop).toMatchObject({ open: 1, hasOlder: true, waiting: [{ id: 'a41f' }] })
  expect(shop.entries.at(-1).word).toBe('1 blocker open')
  expect(group([], watched, 'absent')).toEqual([])
})
