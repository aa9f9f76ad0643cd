import { extname } from 'node:path'
import { Unreadable } from '../../shared/errors'
import { MAX_DIFF_BYTES, MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, refuseIfTooLarge } from '../../shared/limits'
import { extensionOf, isProseLanguage, languageNamed, languageOfPath } from '../workspace/language'
import { isDocument, readChatAnswer } from './chat'
import { readDiff } from './diff/read-diff'
import { isNotebook, readNotebook } from './documents/notebook'
import type { Intake, RawFile } from './intake'
import { refuseIfPlace } from './pasted-place'
import { reader } from './reader'
import { sift } from './skip'

export const isPatchName = (name: string): boolean => /\.(diff|patch)$/i.test(name)

/** Whether the name leaves open what the text is: a diff, a chat answer or a document. */
export function isOpenName(name: string): boolean {
  const language = languageOfPath(name)
  return language ? ['markdown', 'text'].includes(language) : extname(name) === ''
}

export function refuseIfEmpty(label: string, text: string): void {
  if (!text.trim()) throw new Unreadable(label, 'is empty. Give some code or text to review.')
}

/** The change that a text holds, unless it is a source file, or a document that merely shows a diff. */
export async function diffIn(text: string, name: string | undefined, root?: string): Promise<Intake | null> {
  const isPatch = name !== undefined && isPatchName(name)
  const mayBeDiff = isPatch || ((!name || isOpenName(name)) && !text.startsWith('#!') && !isDocument(text, name))
  const diff = mayBeDiff ? await readDiff(text, root ? { root } : {}) : null
  if (diff) return diff
  if (!isPatch) return null
  throw new Unreadable(name, 'holds no unified diff. Make one with "git diff" or "diff -u".')
}

/** The most bytes that a paste of this kind may have. */
export function limitFor(text: string, name?: string): number {
  if (isNotebook(text, name)) return MAX_DOCUMENT_BYTES
  return /^@@ -/m.test(text) ? MAX_DIFF_BYTES : MAX_FILE_BYTES
}

export async function readPaste(
  paste: { text: string; name?: string | undefined; language?: string | undefined },
  root?: string,
): Promise<Intake> {
  const name = paste.name || undefined
  const label = name ?? 'The paste'
  const text = paste.text.replace(/^\uFEFF/, '')
  const bytes = Buffer.byteLength(text)
  const intakeOf = (files: RawFile[]): Intake =>
    sift({ title: files.map(({ path }) => path).join(', '), mode: 'file', files, skipped: [] }, 'alone')

  refuseIfEmpty(label, text)
  if (text.includes('\0')) throw new Unreadable(label, 'is binary, not text. Give source code.')
  refuseIfTooLarge(label, bytes, limitFor(text, name))
  if (isNotebook(text, name)) return intakeOf([readNotebook(text, name ?? 'paste.ipynb')])
  if (!name && !paste.language) refuseIfPlace(text)
  const chosen = paste.language === undefined ? undefined : languageNamed(paste.language)
  // To call a text prose is to ask for a review of its words.
  if (!chosen || !isProseLanguage(chosen)) {
    const answer = !name || isOpenName(name) ? await readChatAnswer({ text, name, language: chosen }, root) : null
    const held = answer ?? (await diffIn(text, name, root))
    if (held) return held
  }

  refuseIfTooLarge(label, bytes)
  if (name) return intakeOf([{ path: name, text }])
  const language = chosen ?? (await reader.run('guessLanguage', text))
  return intakeOf([{ path: `paste${extensionOf(language)}`, text, language }])
}
