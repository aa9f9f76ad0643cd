import { existsSync } from 'node:fs'
import { z } from 'zod'
import { CrosscheckError } from '../../shared/errors'
import { parseJson, readText, save } from './data'
import { digestOf } from './programs'

const VERSION = 1
const Stored = z.object({ version: z.literal(VERSION), outcomes: z.record(z.string(), z.unknown()) })

/** Finished trials, each under a key that covers everything it depends on, saved one by one. */
export class Results {
  /** Trials of this run that were taken from the file. */
  resumed = 0

  private constructor(
    private readonly path: string,
    private readonly build: string,
    private readonly outcomes: Record<string, unknown>,
  ) {}

  /** `build` names the code that is measured: trials of another build are kept, and not used. */
  static async open(path: string, build: string): Promise<Results> {
    if (!existsSync(path)) return new Results(path, build, {})
    const text = await readText(path)
    if (parseJson(text, z.object({ version: z.int() }), path).version > VERSION) {
      throw new CrosscheckError('input', `${path} is from a newer Crosscheck. Update, or name another with --results.`)
    }
    return new Results(path, build, parseJson(text, Stored, path).outcomes)
  }

  async once<Outcome>(inputs: unknown, schema: z.ZodType<Outcome>, trial: () => Promise<Outcome>): Promise<Outcome> {
    const key = digestOf([this.build, inputs])
    const known = schema.safeParse(this.outcomes[key])
    if (known.success) {
      this.resumed++
      return known.data
    }
    const outcome = await trial()
    this.outcomes[key] = outcome
    await save(this.path, { version: VERSION, outcomes: this.outcomes })
    return outcome
  }
}
