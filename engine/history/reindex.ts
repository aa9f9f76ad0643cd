import { attempt } from 'es-toolkit'
import type Libsql from 'libsql'
import { z } from 'zod'
import { EventBody } from '../../shared/events'
import { titleOf } from '../../shared/history'
import { projectOf } from './project'
import { passagesOf } from './search'

const Ids = z.array(z.object({ id: z.string() }))
const Bodies = z.array(z.object({ body: z.string() }))

/** Fills an empty index from the events, and gives each review its project and title. What is damaged is passed over. */
export function reindex(connection: Libsql.Database): void {
  const read = connection.prepare(`SELECT body FROM events WHERE review = ?
    AND CASE WHEN json_valid(body) THEN body ->> '$.type' IN ('started', 'planned', 'found') END ORDER BY sequence`)
  const place = connection.prepare(`UPDATE events SET body = json_set(body, '$.project', ?) WHERE review = ?
    AND sequence = 1`)
  const name = connection.prepare(`UPDATE reviews
    SET title = ?1, summary = json_set(summary, '$.title', ?1, '$.subject', ?2, '$.project', ?3)
    WHERE id = ?4 AND json_valid(summary)`)
  const addPassage = connection.prepare('INSERT INTO passages (review) VALUES (?)')
  const addText = connection.prepare('INSERT INTO search (rowid, text) VALUES (last_insert_rowid(), ?)')

  for (const { id } of Ids.parse(connection.prepare('SELECT id FROM reviews').all([]))) {
    const events = Bodies.parse(read.all([id])).flatMap(
      ({ body }) => attempt(() => EventBody.parse(JSON.parse(body)))[1] ?? [],
    )
    const started = events.find((event) => event.type === 'started')
    const plan = events.find((event) => event.type === 'planned')?.plan ?? null
    if (started) {
      const { request } = started
      // A request's root may be relative to a process that is long gone. The plan's is absolute.
      const root = plan?.project.root ?? undefined
      const input = request.input.kind === 'git' && root ? { ...request.input, cwd: root } : request.input
      started.project = projectOf({ ...request, input, root })
      if (started.project) place.run([started.project, id])
      name.run([titleOf({ name: null, request, plan }), plan?.title ?? null, started.project ?? null, id])
    }
    for (const text of events.flatMap(passagesOf)) {
      addPassage.run([id])
      addText.run([text])
    }
  }
}
