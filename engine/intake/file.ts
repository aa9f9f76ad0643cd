import { ChildKilled } from '../../platform/child/child-worker'
import { decodeText, looksBinary } from '../../platform/text-encoding'
import { Unreadable } from '../../shared/errors'
import { MAX_DIFF_BYTES, refuseIfTooLarge } from '../../shared/limits'
import { languageOfPath } from '../workspace/language'
import { readChatAnswer } from './chat'
import type { Contents, Intake } from './intake'
import { readBytes } from './read-file'
import { reader } from './reader'
import { BINARY, type Origin, reasonByPath, reasonByText, unlessIncluded } from './skip'
import { diffIn, isOpenName, isPatchName, refuseIfEmpty } from './text'

export interface Target {
  readonly absolute: string
  /** What the review calls it. */
  readonly path: string
  readonly origin: Origin
  readonly isIncluded?: boolean
}

export const skippedAs = (path: string, reason: string, unread = false): Contents => ({
  files: [],
  skipped: [{ path, reason, unread }],
})

async function readDocument({ absolute, path }: Target, signal?: AbortSignal): Promise<Contents> {
  const read = await reader.run('readDocument', { absolute, path }, signal).catch((error: unknown) => {
    if (!(error instanceof ChildKilled)) throw error
    return { problem: `is too large or too complex to read: ${error.message}. Save a part of it, or paste its text.` }
  })
  if ('problem' in read) throw new Unreadable(path, read.problem)
  return read
}

/** Reads one file as whatever it is. Only a patch or a chat answer comes back as a whole `Intake`. */
export async function readTarget(target: Target, root?: string, signal?: AbortSignal): Promise<Contents | Intake> {
  const { absolute, path, origin, isIncluded = false } = target
  const isFound = origin === 'found'
  // A folder's walk has judged its paths already, without the folders above it.
  const reason = isFound ? undefined : unlessIncluded(reasonByPath(path, origin), isIncluded)
  if (reason) return skippedAs(path, reason)
  if (isFound && isPatchName(path)) return skippedAs(path, 'a patch; name it to review the change that it holds')
  if (/\.(ipynb|pdf|docx)$/i.test(path)) return readDocument(target, signal)
  if (/\.(doc|pages|odt)$/i.test(path))
    throw new Unreadable(path, 'is in a format that is not read. Export it as .docx or PDF.')

  const mayHoldMore = !isFound && (isPatchName(path) || isOpenName(path))
  const bytes = await readBytes(absolute, path, mayHoldMore ? MAX_DIFF_BYTES : undefined)
  const isBinary = !languageOfPath(path) && looksBinary(bytes)
  if (isBinary && origin !== 'alone') return skippedAs(path, BINARY)
  const { text, mark } = decodeText(bytes, path)
  if (origin !== 'alone' && !text.trim()) return skippedAs(path, 'empty file')
  refuseIfEmpty(path, text)
  const disk = { path: absolute, mark }
  const answer = mayHoldMore && !isPatchName(path) ? await readChatAnswer({ text, name: path }, root) : null
  // Among other files it is taken for a document, unless it holds a change.
  if (answer && (origin === 'alone' || answer.files.some(({ change }) => change))) {
    // Several files that share one text would overwrite each other's edits.
    return {
      ...answer,
      files: answer.files.map((file) => (file.path === path && !file.change ? { ...file, disk } : file)),
    }
  }
  const diff = mayHoldMore && !answer ? await diffIn(text, path, root) : null
  if (diff) return diff

  refuseIfTooLarge(path, bytes.length)
  const byText = unlessIncluded(reasonByText(path, text, origin), isIncluded)
  return byText ? skippedAs(path, byText) : { files: [{ path, text, whole: true, disk }], skipped: [] }
}
