import { expect, test } from 'vitest'
import { describeFile } from '../../../renderer/coverage/reading'

const file = {
  path: 'cart.py',
  read: [{ line: 1, endLine: 10 }],
  unread: [{ line: 11, endLine: 30 }],
  removed_lines: { read: 0, unread: 0 },
}

test.each([
  [{ unread: [] }, 'Read 1–10'],
  [{}, 'Read 1–10 · Not read 11–30'],
  [{ read: [], partly_read: 20 }, 'Not every reviewer finished 11–30'],
  [{ partly_read: 5 }, 'Read 1–10 · Not every reviewer finished 11–30, and none read 15 lines of those'],
])('a row of the coverage calls only lines that nobody read unread: %j', (rest, words) => {
  expect(describeFile({ ...file, ...rest })).toBe(words)
})
