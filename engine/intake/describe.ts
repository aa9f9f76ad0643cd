import { splitLines } from '../../shared/lines'
import type { ReviewRequest } from '../../shared/request'
import type { SourceFile } from '../../shared/source'
import { domainOf } from './domain'
import type { RawFile } from './intake'
import { guessLanguage, isProseLanguage, languageOfPath, languageOfShebang, readsAsProse } from './language'

function shownText({ text, shown }: RawFile): string {
  if (!shown) return text
  const lines = splitLines(text)
  return shown.map(({ line, endLine }) => lines.slice(line - 1, endLine).join('')).join('')
}

/** Linguist gives `.h` to three languages, and the wrong one costs a file its iOS checklist. */
const isObjectiveC = (path: string, text: string) =>
  path.endsWith('.h') && /^(@(interface|protocol)\b|#import )/m.test(text)

/** Finds a file's language, kind and domain. `mayGuess` is false where the highlighter would take too long. */
export async function describeFile(raw: RawFile, request: ReviewRequest, mayGuess: boolean): Promise<SourceFile> {
  const path = raw.realPath ?? raw.path
  const text = shownText(raw)
  const language =
    raw.language ??
    (isObjectiveC(path, text) ? 'objective-c' : languageOfPath(path)) ??
    languageOfShebang(text) ??
    (mayGuess ? await guessLanguage(text) : 'text')
  const isProse = language === 'text' ? readsAsProse(text) : isProseLanguage(language)
  const file = { ...raw, language, kind: isProse ? 'prose' : 'code' } as const
  return { ...file, domain: request.domain ?? domainOf({ ...file, text }, request.task) }
}
