import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { z } from 'zod'
import { readSaved, save } from '../data'
import type { Pull } from './data'

const RULINGS = 'rulings'

/** A measurement on disk: `SIDE/ID.json` for each review, and the judge's answers in `rulings`. */
export class MeasurementFolder {
  constructor(private readonly path: string) {}

  reviewOf = (side: string, { id }: Pull): string => join(this.path, side, `${id}.json`)

  /** `digest` stands for the judge and for all that it is shown. */
  rulingsOn = ({ id }: Pull, digest: string): string => join(this.path, RULINGS, `${id}-${digest}.json`)

  /** Those that have reviewed every one of the pull requests. */
  async sides(pulls: readonly Pull[]): Promise<string[]> {
    const names = existsSync(this.path) ? await readdir(this.path) : []
    return names.filter((side) => pulls.every((pull) => existsSync(this.reviewOf(side, pull)))).sort()
  }
}

/** So that a run which was stopped goes on where it was. */
export async function savedOr<Value>(
  path: string,
  schema: z.ZodType<Value>,
  work: () => Promise<Value>,
): Promise<Value> {
  if (existsSync(path)) return readSaved(path, schema)
  const value = await work()
  await save(path, value)
  return value
}
