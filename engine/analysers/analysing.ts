import { createHash } from 'node:crypto'
import QuickLRU from 'quick-lru'
import type { SourceFile } from '../../shared/source'
import { codeOnly } from '../workspace/draft'
import type { Analysers, Analysis } from './analysis'
import type { Analysed } from './gates'

export type Analyse = (file: SourceFile, text: string) => Promise<Analysed>

/** Each edit makes two more versions of its file, so they cannot all be kept. */
const MOST_REMEMBERED = 1000

/** Remembers recent analyses: the gates ask about the same version of a file many times. */
export function analysing(analysers: Analysers, signal = new AbortController().signal): Analyse {
  const known = new QuickLRU<string, Promise<Analysis>>({ maxSize: MOST_REMEMBERED })
  return async (file, text) => {
    const { path, language, domain, targets } = file
    // A diff shows all of a file that it adds, though a mask may keep that from parsing.
    const whole = file.whole || (file.status === 'added' && !file.secrets)
    const key = createHash('sha256').update(`${path}\0${text}`).digest('base64')
    const analysis =
      known.get(key) ??
      analysers.analyse({ path, text: codeOnly(file, text), language, domain, whole, targets }, signal)
    known.set(key, analysis)
    return { text, analysis: await analysis }
  }
}
