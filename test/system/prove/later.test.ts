import { expect, test } from 'vitest'
import { resultOf } from '../../../engine/export/result'
import { isProvedFixed } from '../../../shared/state'
import { edit, problem, report, vote } from '../../support/scripted-model'
import { freshHome, request, serviceWith } from '../../unit/history/support'

const [WRONG, RIGHT] = ['return sum(items[:-1])', 'return sum(items)']
const checking = (check) => () => ({
  reason: 'Every item counts.',
  program: `from shop import total\n\ndef test_total():\n    assert ${check}\n`,
})
const [RED, GREEN] = [checking('total([1, 2]) == 3'), checking('total([]) == 0')]

/** A review that has ended with one finding and its edit, and has run nothing. */
async function reviewed(script = {}, fix = RIGHT) {
  freshHome()
  const made = serviceWith({
    review: () => report(problem({ title: 'Off by one', quote: WRONG })),
    edit: () => edit([WRONG, fix]),
    prove: RED,
    ...script,
  })
  const { id, done } = made.service.start(request({ passes: 1 }, `def total(items):\n    ${WRONG}\n`, 'shop.py'))
  const state = await done
  expect(state.edits).toHaveLength(1)
  const [key] = state.edits[0].findings
  return { ...made, id, key, state, finding: () => state.findings[key], prove: () => made.service.prove(id, key) }
}

test('the code as submitted is red, the edit that it already has is green, and history keeps both', async () => {
  const { id, key, state, finding, prove } = await reviewed()
  await prove()
  expect(finding().proof).toMatchObject({ before: { outcome: 'failed' }, after: { outcome: 'passed' } })
  const reopened = await serviceWith().service.open(id)
  expect(isProvedFixed(reopened, reopened.findings[key])).toBe(true)
  expect(reopened.rating.evidence.join()).toContain('Reproduced by running the code: 1 finding, of which 1')
  expect(resultOf(reopened)).toEqual(resultOf(state))
})

test('a review that another process made can be proved', async () => {
  const { id, key } = await reviewed()
  const { service } = serviceWith({ prove: RED })
  await service.prove(id, key)
  expect(service.stateOf(id).findings[key].proof.after.outcome).toBe('passed')
})

test('an edit that leaves it red is no fix, and confidence falls', async () => {
  const { state, finding, prove } = await reviewed({}, 'return sum(items[1:])')
  expect(state.rating.confidence).toBe('high')
  await prove()
  expect(finding().proof.after.outcome).toBe('failed')
  expect(resultOf(state)).toMatchObject({ confidence: 'low' })
})

test('a program that passes can drop the finding, and its edit with it', async () => {
  const { state, finding, prove } = await reviewed({
    prove: GREEN,
    vote: ({ ask }) => vote(!ask.includes('It passed')),
  })
  await prove()
  expect(finding()).toMatchObject({ standing: { kind: 'dropped' }, proof: { outcome: 'passed' } })
  expect(resultOf(state)).toMatchObject({ verdict: 'APPROVED', findings: [], patch: '' })
  await expect(prove()).rejects.toThrow('Restore that finding first.')
})

test.each([
  ['the prover', (hang) => ({ prove: hang })],
  ['the witness', (hang) => ({ witness: hang })],
  ['the skeptics', (hang) => ({ prove: GREEN, vote: ({ ask }) => (ask.includes('It passed') ? hang() : vote(true)) })],
])('a stop during %s leaves the finding, its votes and its edit as they were', async (_, scriptWith) => {
  const { service, id, state, finding, prove } = await reviewed(
    scriptWith(() => new Promise(() => setImmediate(() => service.stop(id)))),
  )
  const { standing, votes } = structuredClone(finding())
  await prove()
  expect(finding()).toMatchObject({ standing, votes })
  expect(state.edits).toHaveLength(1)
  expect(resultOf(state)).toMatchObject({ verdict: 'CHANGES REQUESTED', incomplete: [] })
  expect(Object.values(state.calls).filter(({ status }) => !['done', 'failed'].includes(status))).toEqual([])
})

test('an edit that is accepted after the proof is tried with the same program', async () => {
  const { service, id, state, finding, prove, asked } = await reviewed()
  const edit = state.edits[0].id
  await service.triage(id, (it) => it.chooseEdit(edit, false))
  await prove()
  expect(finding().proof.after).toBeUndefined()
  await service.triage(id, (it) => it.chooseEdit(edit, true))
  await prove()
  expect(isProvedFixed(state, finding())).toBe(true)
  expect(asked().filter((kind) => kind === 'prove')).toHaveLength(1)
})
