import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { crosscheck, scratchFolder } from '../support/command'
import { homeWithStarter } from './support'

test('the doctor measures the model, and traces every call of a review', async () => {
  const cwd = scratchFolder()
  const { stdout, status } = await crosscheck(['doctor', '--model', 'starter', '--trace'], {
    cwd,
    env: { CROSSCHECK_HOME: await homeWithStarter() },
  })
  expect(status).toBe(0)
  for (const label of ['Chip', 'Memory', 'Fit', 'Back end', 'Generation speed']) expect(stdout).toContain(`${label}:`)
  expect(stdout).toMatch(/Prompt speed: +[\d.]+ tokens\/s/)

  const { calls, result } = JSON.parse(readFileSync(join(cwd, 'crosscheck-trace.json'), 'utf8'))
  expect(calls.reduce((sum, { usage }) => sum + usage.outputTokens, 0)).toBe(result.usage.output_tokens)
  for (const { answer, thought, timing } of calls) {
    expect([answer[0], thought]).toEqual(['{', ''])
    expect(timing.ended).toBeGreaterThanOrEqual(timing.firstToken)
  }
  expect(calls.at(-1).prompt.shared).toContain('def find_orders')
})
