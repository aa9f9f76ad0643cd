import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { crosscheck, scratchFolder } from '../../support/command'
import { scriptedEndpoint } from '../../support/scripted-endpoint'

test('the doctor traces every call of a review', async () => {
  const server = await scriptedEndpoint({})
  onTestFinished(server.close)
  const cwd = scratchFolder()
  const { stderr } = await crosscheck(['doctor', '--endpoint', server.url, '--trace'], { cwd })
  expect(stderr).toContain('The trace is in crosscheck-trace.json.')

  const { calls, result } = JSON.parse(readFileSync(join(cwd, 'crosscheck-trace.json'), 'utf8'))
  expect(result.usage.output_tokens).toBeGreaterThan(0)
  expect(calls.reduce((sum, { usage }) => sum + usage.outputTokens, 0)).toBe(result.usage.output_tokens)
  for (const { answer, timing } of calls) {
    expect(answer[0]).toBe('{')
    expect(timing.ended).toBeGreaterThanOrEqual(timing.firstToken)
  }
  expect(calls.at(-1).prompt.shared).toContain('def find_orders')
})
