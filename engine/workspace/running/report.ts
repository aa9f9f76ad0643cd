import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import type { Observed } from './language'

const Report = z.object({
  failure: z.enum(['check', 'inside', 'elsewhere']).nullable(),
  line: z.int().nullable(),
  called: z.boolean(),
  loaded: z.boolean(),
})

/** What a harness wrote as it ended. Null if it never got there. */
export const readReport = (path: string): Promise<Observed | null> =>
  readFile(path, 'utf8')
    .then((text) => Report.parse(JSON.parse(text)))
    .catch(() => null)
