import { extname } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import { readChatAnswer } from './chat'
import { decodeText, looksBinary } from './decode'
import { readNotebook } from './documents/notebook'
import type { Contents, Intake } from './intake'
import { languageOfPath } from './language'
import { MAX_DIFF_BYTES, MAX_DOCUMENT_BYTES, refuseIfTooLarge } from './limits'
import { readBytes } from './read-file'
import { BINARY, type Origin, reasonByPath, reasonByText } from './skip'
import { diffIn, isOpenName, isPatchName, refuseIfEmpty } from './text'

export interface Target {
  readonly absolute: string
  /** What the review calls it. */
  readonly path: string
  readonly origin: Origin
}

export const skippedAs = (path: string, reason: string, unread = false): Contents => ({
  files: [],
  skipped: [{ path, reason, unread }],
})

/** The libraries for PDF and Word are large, so they load only when such a file turns up. */
async function readDocument({ absolute, path }: Target): Promise<Contents | null> {
  const bytes = () => readBytes(absolute, path, MAX_DOCUMENT_BYTES)
  switch (extname(path).toLowerCase()) {
    case '.ipynb':
      return { files: [readNotebook(decodeText(await bytes(), path).text, path)], skipped: [] }
    case '.pdf':
      return (await import('./documents/pdf')).readPdf(await bytes(), path)
    case '.docx':
      return (await import('./documents/word')).readWord(await bytes(), path)
    case '.doc':
    case '.pages':
    case '.odt':
      throw new CrosscheckError('input', `${path} is in a format that is not read. Export it as .docx or PDF.`)
    default:
      return null
  }
}

/** Reads one file as whatever it is. Only a patch comes back as a whole `Intake`. */
export async function readTarget(target: Target, root?: string): Promise<Contents | Intake> {
  const { absolute, path, origin } = target
  const isFound = origin === 'found'
  // A folder's walk has judged its paths already, without the folders above it.
  const reason = isFound ? undefined : reasonByPath(path, origin)
  if (reason) return skippedAs(path, reason)
  if (isFound && isPatchName(path)) return skippedAs(path, 'a patch; name it to review the change that it holds')
  const document = await readDocument(target)
  if (document) return document

  const mayHoldMore = !isFound && (isPatchName(path) || isOpenName(path))
  const bytes = await readBytes(absolute, path, mayHoldMore ? MAX_DIFF_BYTES : undefined)
  const isBinary = !languageOfPath(path) && looksBinary(bytes)
  if (isBinary && origin !== 'alone') return skippedAs(path, BINARY)
  const { text, mark } = decodeText(bytes, path)
  if (origin !== 'alone' && !text.trim()) return skippedAs(path, 'empty file')
  refuseIfEmpty(path, text)
  const diff = mayHoldMore ? await diffIn(text, path, root) : null
  if (diff) return diff

  refuseIfTooLarge(path, bytes.length)
  const disk = { path: absolute, mark }
  const answer = mayHoldMore && origin === 'alone' ? await readChatAnswer(text, path) : null
  // Several files that share one text would overwrite each other's edits.
  if (answer) return { files: answer.map((file) => (answer.length === 1 ? { ...file, disk } : file)), skipped: [] }
  const byText = reasonByText(path, text, origin)
  return byText ? skippedAs(path, byText) : { files: [{ path, text, whole: true, disk }], skipped: [] }
}
