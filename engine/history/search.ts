import type { EventBody } from '../../shared/events'
import { lastPartOf } from '../../shared/history'

/** Long files are indexed in passages of about 50,000 characters, cut between words, a few at a time. */
const PASSAGE = /.{1,50000}\S{0,200}/gs
const MOST_WORDS = 16

/** macOS spells が in a file's name as two characters, and a keyboard as one. */
const searchable = (text: string) => text.replaceAll('\0', ' ').normalize()

function textsOf(event: EventBody): string[] {
  switch (event.type) {
    case 'started':
      return [event.request.task ?? '', lastPartOf(event.project ?? '')]
    case 'planned':
      return [event.plan.title, ...event.plan.files.map(({ path, text }) => `${path}\n${text}`)]
    case 'found': {
      const { title, description, suggestion, rule } = event.report
      return [[title, description, suggestion, rule?.id].join('\n')]
    }
    default:
      return []
  }
}

/** What an event adds to the search index. */
export const passagesOf = (event: EventBody): string[] =>
  textsOf(event).flatMap((text) => searchable(text).match(PASSAGE) ?? [])

const IN_TITLE = 'instr(lower(title), lower(?))'
const IN_INDEX = 'id IN (SELECT review FROM passages WHERE id IN (SELECT rowid FROM search WHERE search MATCH ?))'
/** The index holds runs of three characters, and many Japanese words have two. */
const IN_TEXT = `EXISTS (SELECT 1 FROM passages CROSS JOIN search ON search.rowid = passages.id
  WHERE passages.review = reviews.id AND instr(lower(search.text), lower(?)))`

/** From a word's first letter or digit to its last. */
const CORE = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/u

/** A condition on `reviews`. A word may be any part of the text, and is quoted so that nothing in it is FTS syntax. */
export function matching(search: string): { condition: string; parameters: string[] } {
  const words = searchable(search).split(/\s+/).filter(Boolean).slice(0, MOST_WORDS)
  const cores = words.flatMap((word) => CORE.exec(word)?.[0] ?? [])
  const terms = cores.map((word) =>
    [...word].length < 3
      ? { condition: `(${IN_TITLE} OR ${IN_TEXT})`, parameters: [word, word] }
      : { condition: `(${IN_TITLE} OR ${IN_INDEX})`, parameters: [word, `"${word.replaceAll('"', '""')}"`] },
  )
  // Signs alone, such as `==`, are in all code, so only titles are searched for them.
  const sought = terms.length > 0 ? terms : words.map((word) => ({ condition: IN_TITLE, parameters: [word] }))
  return {
    condition: sought.map(({ condition }) => condition).join(' AND ') || 'TRUE',
    parameters: sought.flatMap(({ parameters }) => parameters),
  }
}
