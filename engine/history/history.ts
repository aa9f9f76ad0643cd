import { join } from 'node:path'
import { z } from 'zod'
import { dataFolder } from '../../platform/data-folder'
import { CrosscheckError } from '../../shared/errors'
import { EventBody, type ReviewEvent } from '../../shared/events'
import { INTERRUPTED, type ListedReview, ReviewSummary, type Speed } from '../../shared/history'
import type { CallStore } from '../inference/model-client'
import { callStore } from './calls'
import { Database, json } from './database'
import { Owners } from './owners'
import { matching } from './search'
import { speedOf, Timing } from './timing'

const RUNS_FOR_SPEED = 5
const NEWEST_FIRST = 'ORDER BY started_at DESC, rowid DESC'
const PROJECT = "CASE WHEN json_valid(summary) THEN summary ->> '$.project' END"

const ReviewRow = z.object({ summary: json(ReviewSummary), owner: z.uuid().nullable() })
const EventRow = z.object({ sequence: z.int(), at: z.number(), body: json(EventBody) })
const TimingRow = z.object({ timing: json(Timing) })
const Checkpoint = z.object({ busy: z.int() })

export interface Addition {
  /** The last event that is stored already; 0 for a new review. */
  readonly after: number
  readonly summary: ReviewSummary
  readonly events: readonly ReviewEvent[]
  readonly passages: readonly string[]
}

/** The stored reviews, which the app and any number of commands share. */
export class History {
  readonly #database: Database
  readonly #owners: Owners

  constructor(folder = join(dataFolder(), 'history')) {
    this.#database = new Database(join(folder, 'history.db'))
    this.#owners = new Owners(join(folder, 'running'))
  }

  get notice(): string | null {
    return this.#database.notice
  }

  /** All or nothing. Refused if another process has added to the review, or deleted it, since `after`. */
  add({ after, summary, events, passages }: Addition): void {
    const database = this.#database
    const { id, startedAt, sequence, title, ending } = summary
    const row = [startedAt, sequence, title, JSON.stringify(summary), ending ? null : this.#owners.self, id]
    database.transaction(() => {
      if (!ending) this.#owners.enter()
      const columns = '(started_at, sequence, title, summary, owner, id)'
      const { changes } = after
        ? database.run(
            `UPDATE reviews SET ${columns} = (?, ?, ?, ?, ?, id) WHERE id = ? AND sequence = ?`,
            ...row,
            after,
          )
        : database.run(`INSERT INTO reviews ${columns} VALUES (?, ?, ?, ?, ?, ?)`, ...row)
      if (changes === 0) throw new CrosscheckError('storage', 'Another Crosscheck process has changed or deleted it.')
      for (const { review, sequence, at, ...body } of events) {
        database.run('INSERT INTO events VALUES (?, ?, ?, ?)', review, sequence, at, JSON.stringify(body))
      }
      for (const text of passages) {
        database.run('INSERT INTO passages (review) VALUES (?)', id)
        database.run('INSERT INTO search (rowid, text) VALUES (last_insert_rowid(), ?)', text)
      }
    })
  }

  /** A negative limit is none. */
  events(review: string, after = 0, limit = -1): ReviewEvent[] {
    const sql = 'SELECT sequence, at, body FROM events WHERE review = ? AND sequence > ? ORDER BY sequence LIMIT ?'
    return this.#database
      .all(EventRow, sql, review, after, limit)
      .map(({ body, ...stamp }) => ({ ...body, ...stamp, review }))
  }

  find(id: string): ListedReview | undefined {
    const [row] = this.#database.all(ReviewRow, 'SELECT summary, owner FROM reviews WHERE id = ?', id)
    return row && this.#listed(row)
  }

  list(search: string, limit: number, byProject = false): ListedReview[] {
    const { condition, parameters } = matching(search)
    const sql = byProject
      ? `SELECT summary, owner FROM (
           SELECT *, rowid, row_number() OVER (PARTITION BY ${PROJECT} ${NEWEST_FIRST}) AS place
           FROM reviews WHERE ${condition}
         ) WHERE place <= ? ${NEWEST_FIRST}`
      : `SELECT summary, owner FROM reviews WHERE ${condition} ${NEWEST_FIRST} LIMIT ?`
    const rows = this.#database.all(ReviewRow.nullable().catch(null), sql, ...parameters, limit)
    if (rows.includes(null)) this.#database.notice ??= 'A review in the history is damaged, and is not listed.'
    return rows.flatMap((row) => (row ? this.#listed(row) : []))
  }

  /** Whether another process is running any review. */
  get isBusyElsewhere(): boolean {
    const sql = 'SELECT DISTINCT owner FROM reviews WHERE owner != ?'
    const rows = this.#database.all(z.object({ owner: z.uuid() }), sql, this.#owners.self)
    return rows.some(({ owner }) => this.#owners.isAlive(owner))
  }

  /** SQLite overwrites what it deletes; the log, which holds older copies of those pages, is then emptied. */
  delete(id: string): void {
    const database = this.#database
    database.transaction(() => {
      database.run('DELETE FROM search WHERE rowid IN (SELECT id FROM passages WHERE review = ?)', id)
      database.run('DELETE FROM reviews WHERE id = ?', id)
    })
    if (!database.all(Checkpoint, 'PRAGMA wal_checkpoint(TRUNCATE)')[0]?.busy) return
    throw new CrosscheckError(
      'storage',
      "The review is deleted, but another program is reading the history, so its text is still in the database's log. " +
        'Close that program; the next deletion clears the log.',
    )
  }

  callsOf(review: string, cache: boolean): CallStore {
    return callStore(this.#database, review, cache)
  }

  addTiming(review: string, model: string, timing: Timing): void {
    this.#database.run('INSERT INTO timings VALUES (?, ?, ?)', review, model, JSON.stringify(timing))
  }

  speedOf(model: string): Speed | null {
    const sql = 'SELECT timing FROM timings WHERE model = ? ORDER BY rowid DESC LIMIT ?'
    return speedOf(this.#database.all(TimingRow, sql, model, RUNS_FOR_SPEED).map(({ timing }) => timing))
  }

  close(): void {
    this.#owners.leave()
    this.#database.close()
  }

  #listed({ summary, owner }: z.infer<typeof ReviewRow>): ListedReview {
    if (owner === null || owner === this.#owners.self) return { ...summary, isElsewhere: false }
    if (this.#owners.isAlive(owner)) return { ...summary, isElsewhere: true }
    return {
      ...summary,
      isQueued: false,
      isPaused: false,
      ending: INTERRUPTED,
      verdict: null,
      canResume: true,
      isElsewhere: false,
    }
  }
}
