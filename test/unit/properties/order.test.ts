import { setImmediate } from 'node:timers/promises'
import { omit, range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../support/command'
import { edit, problem, Raw, report, reviewWith, scriptedModel, vote } from '../../support/scripted-model'
import { holds } from './seeded'

const TITLES = ['Overflows the counter', 'Rounds prices down', 'Leaks a socket', 'Skips the header']
const TIERS = ['BLOCKER', 'SUGGESTION', 'SUGGESTION', 'NIT']
/** Long enough for a piece each. Findings crowd on three lines, so that they tie, merge and collide. */
const source = (name) =>
  range(150)
    .map((line) => `${name}_${line} = compute(${line}) + offset + margin + padding\n`)
    .join('')

/** Answers by the call's seed alone, so a review that makes the same calls hears the same. */
const draws = ({ seed }) => {
  let state = seed
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return (state >>> 12) % below
  }
}
const SCRIPT = {
  review({ call, shared, agent }) {
    const draw = draws(call)
    if (draw(5) === 0) return new Raw(`Unusable ${draw(9)}`, draw(2) ? 'looped' : 'complete')
    const lines = shared.match(/^[ab]_[012] = .*/gm)
    const findings = range(draw(3)).map(() =>
      problem({ quote: lines[draw(3)], title: TITLES[draw(4)], tier: TIERS[draw(4)] }),
    )
    const look_ups = draw(3) === 0 ? [{ kind: 'callers', target: `a_${draw(3)}` }] : []
    return { look_ups, ...report(...findings), intent: `As ${agent} sees it` }
  },
  merge: ({ call, pair }) => (call.seed + pair.join().length) % 3 === 0,
  vote: ({ call }) => (draws(call)(6) === 0 ? new Raw('') : vote(draws(call)(5) > 0)),
  edit({ call, ask }) {
    const [start] = /^[ab]_\d =/m.exec(ask)
    return edit([start, `${start} ${call.seed % 97} +`])
  },
  judge: ({ ask }) => {
    const [a, b] = ask.split('Version A:')[1].split('Version B:')
    return { reason: '', better: a.trim().length > b.trim().length ? 'A' : 'B' }
  },
  recheck: ({ call }) => (draws(call)(4) === 0 ? new Raw('') : { reason: 'Tried.', fixed: draws(call)(9) > 4 }),
  blame: ({ call }) => ({ reason: '', edit: draws(call)(3) }),
}

/** Lets the calls that are waiting finish one at a time, the next chosen by `picks`. */
async function reviewInOrder(root, seed, picks) {
  const model = scriptedModel(SCRIPT, { contextSize: 8192, parallel: 16 })
  const { generate } = model
  const waiting = []
  model.generate = (...args) => new Promise((resolve) => waiting.push(resolve)).then(() => generate(...args))
  let isOver = false
  const request = {
    input: { kind: 'paths', paths: ['a.py', 'b.py'], cwd: root },
    root,
    passes: 3,
    effort: seed % 2 ? 'deep' : 'standard',
    seed,
    smallDiff: true,
  }
  const running = reviewWith(model, { ...request, agents: ['correctness', 'domain', 'security'] }).finally(
    () => (isOver = true),
  )
  for (let step = 0; !isOver; step++) {
    for (const _ of range(8)) await setImmediate()
    if (waiting.length > 0) waiting.splice(picks[step % picks.length] % waiting.length, 1)[0]()
  }
  const { result, calls, state } = await running
  return {
    state,
    finished: calls.map(({ seed }) => seed),
    result: { ...result, usage: omit(result.usage, ['seconds', 'seconds_to_verdict']) },
  }
}

test('the order in which calls finish changes no call, and nothing in the result', { timeout: 120_000 }, async () => {
  const root = scratchFolder({ 'a.py': source('a'), 'b.py': source('b') })
  const seen = new Set()
  await holds(
    fc.asyncProperty(fc.nat(), fc.array(fc.nat(40), { minLength: 7 }), async (seed, picks) => {
      const [inOrder, shuffled] = [await reviewInOrder(root, seed, [0]), await reviewInOrder(root, seed, picks)]
      expect(shuffled.finished.toSorted()).toEqual(inOrder.finished.toSorted())
      expect(shuffled.result).toEqual(inOrder.result)

      const { passes, pieces, edits, findings, lookUps, gaps } = inOrder.state
      const met = {
        'another order': shuffled.finished.join() !== inOrder.finished.join(),
        'two pieces': pieces.length > 1,
        'three passes': passes.length === 3,
        'a look-up': lookUps.length > 0,
        'two gaps': gaps.length > 1,
        'a shared edit': edits.some((edit) => edit.findings.length > 1),
        'a faulty edit': Object.values(findings).some(({ heldAgainst }) => heldAgainst),
      }
      for (const [what, isMet] of Object.entries(met)) if (isMet) seen.add(what)
    }),
    25,
  )
  expect(seen.size, [...seen].join()).toBe(7)
})
