import { expect, test } from 'vitest'
import { crosscheck } from '../support/command'
import { homeWithStarter } from './support'

test('the doctor measures the model', async () => {
  const env = { CROSSCHECK_HOME: await homeWithStarter() }
  const { stdout, status } = await crosscheck(['doctor', '--model', 'starter'], { env })
  expect(status).toBe(0)
  for (const label of ['Chip', 'Memory', 'Fit', 'Back end', 'Generation speed']) expect(stdout).toContain(`${label}:`)
  expect(stdout).toMatch(/Prompt speed: +[\d.]+ tokens\/s/)
})
