import { groupBy, range, sumBy } from 'es-toolkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { defaultProfile } from '../../../models/profile'
import { scratchFolder } from '../../support/command'
import { edit, problem, Raw, report, reviewText, reviewWith, scriptedModel, vote } from '../../support/scripted-model'
import { CODE, freshHome, request, SCRIPT, serviceWith } from '../history/support'

const NAMES = ['north', 'south', 'east', 'west', 'up', 'down']

/** Each call thinks for `share` of what it may. Every reviewer and skeptic looks something up first. */
async function thinkingReview({ lines = 200, share = () => 1, ...more } = {}) {
  const text = range(lines)
    .map((line) => (line % 9 || line > 50 ? `x${line} = ${line}\n` : `${NAMES[line / 9]} = 1 / 0\n`))
    .join('')
  const lookingUp =
    (answer) =>
    ({ earlier }) => ({ look_ups: earlier.length ? [] : [{ kind: 'search', target: 'x1 ' }], ...answer })
  const model = scriptedModel({
    review: lookingUp(report(...NAMES.map((name) => problem({ quote: `${name} =`, title: name })))),
    vote: lookingUp(vote(true)),
    edit: ({ ask }) => edit([`${/Title: (\w+)/.exec(ask)[1]} = 1 / 0`, `${/Title: (\w+)/.exec(ask)[1]} = 1`]),
    judge: ({ ask }) => ({
      reason: '',
      better: ask
        .split('Version A:')[1]
        .split('Version B:')
        .map(({ length }) => length)
        .reduce((a, b) => a < b)
        ? 'A'
        : 'B',
    }),
  })
  const { generate } = model
  model.profile = { ...defaultProfile(true), samplingWithoutThought: { temperature: 0.77 } }
  model.generate = async (call, options) => ({
    ...(await generate(call, options)),
    thought: 'hmm '.repeat(call.thoughtBudget * share(call)),
    usage: { promptTokens: 100, cachedTokens: 0, outputTokens: call.thoughtBudget + 10 },
  })
  const cwd = scratchFolder({ 'a.py': text })
  const { calls, result } = await reviewWith(model, {
    input: { kind: 'paths', paths: ['a.py'], cwd },
    root: cwd,
    ...more,
  })
  const allowed = (purpose) =>
    sumBy(groupBy(calls, (call) => call.purpose)[purpose] ?? [], ({ thoughtBudget }) => thoughtBudget)
  return { calls, result, allowed, total: sumBy(calls, ({ thoughtBudget }) => thoughtBudget) }
}

describe("the review's budget", () => {
  test.each([
    ['quick', 0, 0],
    ['standard', 4000, 6000],
    ['deep', 30_000, 40_000],
  ])('at %s effort holds for all calls together, and nothing goes unverified', async (effort, least, most) => {
    const { total, allowed, result, calls } = await thinkingReview({ effort })
    expect(total).toBeGreaterThanOrEqual(least)
    expect(total).toBeLessThanOrEqual(most)
    expect(result.usage.thought_tokens).toBe(total)
    expect(allowed('review')).toBeGreaterThanOrEqual(total / 2)
    expect(allowed('judge') + allowed('rate') + allowed('merge')).toBe(0)
    expect(result.findings).toMatchObject(NAMES.map(() => ({ verification: 'upheld', fixed: true })))
    for (const { thoughtBudget, sampling } of calls) expect(sampling.temperature === 0.77).toBe(thoughtBudget === 0)
  })

  test('grows with the change', async () => {
    expect((await thinkingReview({ lines: 400 })).total).toBeGreaterThan(9000)
  })

  test('goes to later stages if reviewers leave it unused', async () => {
    const [full, spared] = [
      await thinkingReview(),
      await thinkingReview({ share: ({ purpose }) => Number(purpose !== 'review') }),
    ]
    for (const purpose of ['verify', 'revise'])
      expect(spared.allowed(purpose)).toBeGreaterThan(2 * full.allowed(purpose))
  })
})

describe('the verdict', () => {
  const typesUntilVerdict = ({ events }) =>
    events
      .slice(
        0,
        events.findIndex(({ type }) => type === 'aggregated'),
      )
      .map(({ type }) => type)

  test('comes when the skeptics finish, before any edit', async () => {
    const review = await reviewText(CODE, SCRIPT, { name: 'a.go' })
    expect(typesUntilVerdict(review)).toContain('verified')
    expect(typesUntilVerdict(review)).not.toContain('edit-accepted')
    expect(review.events.find(({ type }) => type === 'aggregated').verdict).toBe('CHANGES REQUESTED')
  })

  test('is timed apart from the edits that follow', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
    const taking = (seconds, answer) => (prompt) => {
      vi.advanceTimersByTime(seconds * 1000)
      return answer(prompt)
    }
    const script = {
      ...SCRIPT,
      review: taking(7, SCRIPT.review),
      rate: taking(5, () => ({ reason: '', confidence: 'high' })),
    }
    const { result } = await reviewText(CODE, script, { name: 'a.go', agents: ['correctness'] })
    expect(result.usage).toMatchObject({ seconds_to_verdict: 7, seconds: 12 })
  })

  test('approves only after the last reading, which at deep effort follows the edits', async () => {
    const minor = (prompt) =>
      report(...SCRIPT.review(prompt).findings.map((found) => ({ ...found, tier: 'SUGGESTION' })))
    expect(
      typesUntilVerdict(await reviewText(CODE, { ...SCRIPT, review: minor }, { name: 'a.go', effort: 'deep' })),
    ).toContain('edit-accepted')
  })
})

test('a call that failed is made again with a new seed', async () => {
  freshHome()
  const { service, model } = serviceWith({ review: () => new Raw('a a a', 'looped') })
  for (const _ of range(3)) await service.start(request({ agents: ['correctness'] })).done
  expect(new Set(model.calls.map(({ seed }) => seed)).size).toBe(6)
})

test('the model is told of a repeat only if request and input are the same, and no call failed', async () => {
  freshHome()
  const repeats = async (script, ...asked) => {
    const { service, models } = serviceWith(script)
    await service.start(request(...asked)).done
    return models.acquire.mock.calls[0][1].repeats?.name
  }
  expect([await repeats(SCRIPT), await repeats(SCRIPT)]).toEqual([undefined, 'Scripted'])
  for (const other of [[{ cache: false }], [{}], [{}, `${CODE}\n// More.`], [{ seed: 2 }]])
    expect(await repeats(SCRIPT, ...other)).toBeUndefined()
  await repeats({ review: () => new Raw('') }, { seed: 3 })
  expect(await repeats(SCRIPT, { seed: 3 })).toBeUndefined()
})
