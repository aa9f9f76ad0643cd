import type { ReviewEvent } from '../../shared/events'

/** Long files are indexed in passages of about 50,000 characters, cut between words, a few at a time. */
const PASSAGE = /.{1,50000}\S{0,200}/gs
const MOST_WORDS = 16

function textsOf(event: ReviewEvent): string[] {
  switch (event.type) {
    case 'started':
      return [event.request.task ?? '']
    case 'planned':
      return [event.plan.title, ...event.plan.files.map(({ path, text }) => `${path}\n${text}`)]
    case 'found':
      return [[event.report.title, event.report.description, event.report.suggestion].join('\n')]
    default:
      return []
  }
}

/** What an event adds to the search index. */
export const passagesOf = (event: ReviewEvent): string[] =>
  textsOf(event).flatMap((text) => text.replaceAll('\0', ' ').match(PASSAGE) ?? [])

const HAS_WORD = `(instr(lower(title), lower(?)) OR id IN
  (SELECT review FROM passages WHERE id IN (SELECT rowid FROM search WHERE search MATCH ?)))`

/** A condition on `reviews`. Each word is quoted, so that nothing in it is FTS syntax, and may be a word's start. */
export function matching(search: string): { condition: string; parameters: string[] } {
  const words = search.replaceAll('\0', ' ').split(/\s+/).filter(Boolean).slice(0, MOST_WORDS)
  // Code is full of signs, such as `==`, that the index does not hold.
  const indexed = words.filter((word) => /[\p{L}\p{N}]/u.test(word))
  const sought = indexed.length > 0 ? indexed : words
  return {
    condition: sought.map(() => HAS_WORD).join(' AND ') || 'TRUE',
    parameters: sought.flatMap((word) => [word, `"${word.replaceAll('"', '""')}"*`]),
  }
}
