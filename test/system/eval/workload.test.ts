import { countBy, uniq } from 'es-toolkit'
import { expect, test } from 'vitest'
import { workOf } from '../../../bench/eval/pulls/work'
import { projectReview } from '../../../bench/speed/projection'
import { recordWorkload, replay } from '../../../bench/speed/workload'

test('the raced workload is a whole pass, and all its calls share one prefix', async () => {
  const calls = await recordWorkload('standard', 1)
  const raced = await replay(calls, async (prompt) => calls.find((call) => call.prompt === prompt))
  expect(countBy(raced, ({ purpose }) => purpose)).toEqual({ review: 4, verify: 6, revise: 3, judge: 6 })
  expect(uniq(raced.map(({ prompt }) => prompt.system + prompt.shared))).toHaveLength(1)
})

test('shared code, and the start of a question, count as read once', () => {
  const exchange = (purpose, ask, answer, earlier = []) => ({
    call: { purpose, prompt: { system: 'ab', shared: 'code', ask, earlier } },
    answer,
  })
  expect(
    workOf([
      exchange('review', 'Job: one', '12'),
      exchange('review', 'Job: two', '123'),
      exchange('review', 'More', '1234', [{ answer: '12' }]),
      exchange('verify', 'Vote', '1'),
    ]),
  ).toEqual({
    review: { conversations: 2, read: 14 + 3 + 4, written: 9, longest: 6 },
    verify: { conversations: 1, read: 4, written: 1, longest: 1 },
  })
})

test('the projection batches a stage, spends the whole budget, and stops at the verdict', () => {
  const stage = (conversations, written) => ({ conversations, read: 3000 * 3.9, written: written * 4.2, longest: 0 })
  const work = { review: stage(4, 672), verify: stage(1, 400), revise: stage(1, 40) }
  // Each stage reads for 10 s. Four write at 40 × 1.68 tokens a second, and one at 40.
  expect(projectReview(work, 'quick', 'verdict').seconds).toBeCloseTo(40)
  expect(projectReview(work, 'quick', 'end').seconds).toBeCloseTo(51)
  expect(projectReview(work, 'standard', 'end').thought).toBe(6000)
})
