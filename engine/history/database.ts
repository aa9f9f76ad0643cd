import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { attempt } from 'es-toolkit'
import type Libsql from 'libsql'
import { z } from 'zod'
import { withFileLock } from '../../platform/file-lock'
import { storageError, writtenByNewer } from '../../platform/stored-json'
import { CrosscheckError } from '../../shared/errors'
import { MIGRATIONS } from './migrations'

const BUSY_TIMEOUT_MS = 3000

type Parameter = string | number | null

const Version = z.tuple([z.object({ user_version: z.int() })])
const Damage = z.object({ code: z.string().regex(/^SQLITE_(CORRUPT|NOTADB)/) })

/** A SQLite file that several processes share. It is opened on first use, and every failure is a `storage` error. */
export class Database {
  /** What the user should be told about a damaged file. */
  notice: string | null = null
  #connection: Libsql.Database | undefined
  /** Of the file that the connection has open. */
  #inode: number | undefined
  readonly #statements = new Map<string, Libsql.Statement>()

  constructor(
    private readonly path: string,
    private readonly migrations = MIGRATIONS,
  ) {}

  all<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row[] {
    const rows = z.array(row).safeParse(this.#guarded(() => this.#prepare(sql).all(parameters)))
    if (rows.success) return rows.data
    const message = `That review is damaged in ${this.path}. Delete it, and run it again.`
    throw new CrosscheckError('storage', message, { cause: rows.error })
  }

  run(sql: string, ...parameters: Parameter[]): Libsql.RunResult {
    return this.#guarded(() => this.#prepare(sql).run(parameters))
  }

  transaction(work: () => void): void {
    this.#guarded(() => allOrNothing(this.#open(), work))
  }

  close(): void {
    this.#statements.clear()
    this.#connection?.close()
    this.#connection = undefined
  }

  #prepare(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #open(): Libsql.Database {
    if (this.#connection) return this.#connection
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
    // One at a time: SQLite does not wait its turn to begin a log, and only one may set a damaged file aside.
    this.#connection = withFileLock(this.path, () => {
      try {
        return this.#connect()
      } catch (error) {
        if (!Damage.safeParse(error).success) throw error
        this.#setAside()
        return this.#connect()
      }
    })
    return this.#connection
  }

  /** Another process has set the file aside, or the user has removed it: what is added to it would be lost. */
  get #hasMoved(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino !== this.#inode
  }

  #connect(): Libsql.Database {
    // SQLite gives the log the mode of this file.
    if (!existsSync(this.path)) writeFileSync(this.path, '', { flag: 'a', mode: 0o600 })
    this.#inode = statSync(this.path).ino
    // Not imported, so that start-up does not wait for the native code.
    const Connection: typeof Libsql = createRequire(import.meta.url)('libsql')
    const connection = new Connection(this.path)
    try {
      connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
      const pending = this.migrations.slice(this.#versionOf(connection))
      connection.exec(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON',
      )
      if (pending.length === 0) return connection
      allOrNothing(connection, () => {
        for (const step of pending.flat()) {
          if (typeof step === 'string') connection.exec(step)
          else step(connection)
        }
        connection.exec(`PRAGMA user_version = ${this.migrations.length}`)
      })
      return connection
    } catch (error) {
      connection.close()
      throw error
    }
  }

  #versionOf(connection: Libsql.Database): number {
    const [{ user_version: version }] = Version.parse(connection.pragma('user_version'))
    if (version <= this.migrations.length) return version
    throw writtenByNewer(this.path)
  }

  #setAside(): void {
    this.close()
    if (this.#hasMoved) return
    const aside = `${this.path}.damaged-${Date.now()}`
    for (const suffix of ['', '-wal', '-shm']) {
      if (existsSync(this.path + suffix)) renameSync(this.path + suffix, aside + suffix)
    }
    this.notice = `The history was damaged, so a new one has begun. The old file is kept as ${aside}.`
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      if (this.#connection && !this.#connection.inTransaction && this.#hasMoved) this.close()
      return work()
    } catch (cause) {
      if (this.#connection && Damage.safeParse(cause).success) {
        const [error] = attempt(() => withFileLock(this.path, () => this.#setAside()))
        if (!error && this.notice) throw new CrosscheckError('storage', this.notice, { cause })
      }
      throw storageError(this.path, 'used', cause)
    }
  }
}

/** The library's own wrapper hides the error of a full disk, after which SQLite has already rolled back. */
function allOrNothing(connection: Libsql.Database, work: () => void): void {
  connection.exec('BEGIN IMMEDIATE')
  try {
    work()
    connection.exec('COMMIT')
  } finally {
    if (connection.open && connection.inTransaction) connection.exec('ROLLBACK')
  }
}

/** A column that holds JSON. Text goes in as JSON also because SQLite would cut it at a NUL. */
export const json = <Value>(schema: z.ZodType<Value>) =>
  z
    .string()
    .transform((text): unknown => attempt(() => JSON.parse(text))[1])
    .pipe(schema)
