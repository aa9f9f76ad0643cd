import { expect, onTestFinished, test } from 'vitest'
import { EXPORTS } from '../../../engine/export/formats'
import { crosscheck, scratchFolder } from '../../support/command'
import { paste, proveWith } from '../../support/proving'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report } from '../../support/scripted-model'

const [WRONG, RIGHT] = ['return sum(items[:-1])', 'return sum(items)']
const CODE = `def total(items):\n    ${WRONG}\n`
const CHECK = 'assert total([1, 2]) == 3, total([1, 2])'
const RED = `from shop import total\n\ndef test_total():\n    ${CHECK}\n`
const GREEN = 'Reproduced: a program fails on the code as submitted, and passes with the fix.'
const prove = (script) => proveWith(paste('shop.py', CODE), { quote: WRONG, programs: RED, ...script })

test('Markdown, SARIF and JSON hold the program, its output and the run after the fix', async () => {
  const { state } = await prove({ fixes: RIGHT })
  for (const text of [GREEN, CHECK, 'AssertionError: 1']) expect(EXPORTS.markdown(state)).toContain(text)
  const reproduction = {
    outcome: 'reproduced',
    program: { text: RED },
    before: { outcome: 'failed', output: expect.stringContaining('AssertionError: 1') },
    after: { outcome: 'passed' },
  }
  expect(JSON.parse(EXPORTS.json(state)).findings).toMatchObject([{ reproduction }])
  expect(JSON.parse(EXPORTS.sarif(state)).runs[0].results).toMatchObject([
    { message: { text: expect.stringContaining(GREEN) }, properties: { reproduction } },
  ])
})

test('the hand-off gives an open finding its program and output, and claims no fix', async () => {
  const handoff = EXPORTS.handoff((await prove({})).state)
  for (const text of ['fails on the code as submitted.', CHECK, 'AssertionError: 1']) expect(handoff).toContain(text)
  expect(handoff).not.toContain('with the fix')
})

test.each(['markdown', 'sarif', 'handoff'])('%s says why nothing was run', async (format) => {
  const { state } = await prove({ programs: '' })
  expect(EXPORTS[format](state)).toContain('Not reproduced. The last item counts.')
})

test('the command runs a reproduction with --prove, and only then', async () => {
  const server = await scriptedEndpoint({
    review: () => report(problem({ title: 'Off by one', quote: WRONG })),
    prove: () => ({ reason: 'Every item counts.', program: RED }),
    edit: () => edit([WRONG, RIGHT]),
  })
  onTestFinished(server.close)
  const cwd = scratchFolder({ 'shop.py': CODE })
  const args = ['review', 'shop.py', '--endpoint', server.url, '--trust-model', '--passes', '1']
  const proved = await crosscheck([...args, '--prove'], { cwd })
  expect(proved.status).toBe(1)
  for (const text of [GREEN, CHECK, 'AssertionError: 1']) expect(proved.stdout.replace(/\s+/g, ' ')).toContain(text)
  const plain = await crosscheck([...args, '--format', 'json'], { cwd })
  expect(JSON.parse(plain.stdout).findings).toMatchObject([{ reproduction: null }])
})
