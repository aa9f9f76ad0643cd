import { mkdirSync, readFileSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { CrosscheckError, messageOf } from '../shared/errors'

const Versioned = z.object({ version: z.int().positive() })

/** A small versioned file that only its owner can read. It is read afresh each time, as other processes share it. */
export class StoredJson<Value extends object> {
  /** What the user should be told about a damaged file. */
  notice: string | null = null

  /** `schema` must accept `{}`, giving the defaults. */
  constructor(
    private readonly path: string,
    private readonly version: number,
    private readonly schema: z.ZodType<Value>,
  ) {}

  read(): Value {
    try {
      const stored: unknown = JSON.parse(readFileSync(this.path, 'utf8'))
      if (Versioned.parse(stored).version <= this.version) return this.schema.parse(stored)
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof z.ZodError) this.#setAside()
      else if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw this.#cannot('read', error)
      return this.schema.parse({})
    }
    throw new CrosscheckError('storage', `${this.path} was written by a newer Crosscheck. Update Crosscheck to use it.`)
  }

  update(change: (value: Value) => Partial<Value>): void {
    const value = this.read()
    const text = `${JSON.stringify({ version: this.version, ...value, ...change(value) }, null, 2)}\n`
    try {
      mkdirSync(dirname(this.path), { recursive: true })
      writeFileAtomic.sync(this.path, text, { mode: 0o600 })
    } catch (error) {
      throw this.#cannot('saved', error)
    }
  }

  #setAside(): void {
    const aside = `${this.path}.damaged-${Date.now()}`
    try {
      renameSync(this.path, aside)
    } catch (error) {
      throw this.#cannot('set aside, though it is damaged', error)
    }
    this.notice = `${this.path} was damaged, so the defaults are in use. The old file is kept as ${aside}.`
  }

  #cannot(done: string, cause: unknown): CrosscheckError {
    const remedy = 'Check that the disk has space and that the folder is yours, or set CROSSCHECK_HOME.'
    return new CrosscheckError('storage', `${this.path} could not be ${done} (${messageOf(cause)}). ${remedy}`, {
      cause,
    })
  }
}
