import { difference } from 'es-toolkit'
import { expect, test } from 'vitest'
import released from '../fixtures/release-22743ed/programs.json'
import { whatProgramsSee } from '../support/programs'

test('the commands, flags, exit statuses and names of release 22743ed keep working', async () => {
  const now = await whatProgramsSee()
  for (const [use, { names, ...outcome }] of Object.entries(released)) {
    expect({ use, ...now[use], names: difference(names, now[use].names) }).toEqual({ use, ...outcome, names: [] })
  }
}, 300_000)
