import { splitLines } from '../../shared/lines'
import type { ReviewRequest } from '../../shared/request'
import type { SourceFile } from '../../shared/source'
import { lastKnownText } from '../workspace/changed-lines'
import { isProseLanguage, languageNamed, languageOfPath, languageOfShebang } from '../workspace/language'
import { domainOf } from './domain'
import { guessLanguage, readsAsProse } from './guess-language'
import type { RawFile } from './intake'

type Choices = Pick<ReviewRequest, 'domain' | 'task' | 'language'>
type Description = Pick<SourceFile, 'language' | 'kind' | 'domain'>

/** Among more files than this, one with an unknown extension is plain text: guessing is slow, and mostly wrong there. */
const MOST_FILES_TO_GUESS = 10

function shownText(file: RawFile): string {
  const { text, shown } = file
  if (!shown?.length) return lastKnownText(file)
  const lines = splitLines(text)
  return shown.map(({ line, endLine }) => lines.slice(line - 1, endLine).join('')).join('')
}

/** Linguist gives `.h` to three languages, and the wrong one costs a file its iOS checklist. */
const isObjectiveC = (path: string, text: string) =>
  path.endsWith('.h') && /^(@(interface|protocol)\b|#import )/m.test(text)

async function describeFile(raw: RawFile, choices: Choices, among: number): Promise<Description> {
  const path = raw.realPath ?? raw.path
  const text = shownText(raw)
  const { domain, task } = choices
  const chosen = choices.language === undefined ? undefined : languageNamed(choices.language)
  const language =
    raw.language ??
    (among === 1 ? chosen : undefined) ??
    (isObjectiveC(path, text) ? 'objective-c' : languageOfPath(path)) ??
    languageOfShebang(text) ??
    chosen ??
    (among <= MOST_FILES_TO_GUESS ? await guessLanguage(text) : 'text')
  const kind = (language === 'text' ? readsAsProse(text) : isProseLanguage(language)) ? 'prose' : 'code'
  return { language, kind, domain: domain ?? raw.domain ?? domainOf({ text, language, kind }, task) }
}

export const describeFiles = ({ files, ...choices }: Choices & { files: readonly RawFile[] }) =>
  Promise.all(files.map((file) => describeFile(file, choices, files.length)))
