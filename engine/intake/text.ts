import { extname } from 'node:path'
import { CrosscheckError } from '../../shared/errors'
import { isDocument, readChatAnswer } from './chat'
import { readDiff } from './diff/read-diff'
import { isNotebook, readNotebook } from './documents/notebook'
import type { Intake, RawFile } from './intake'
import { extensionOf, guessLanguage, languageOfPath } from './language'
import { MAX_DIFF_BYTES, MAX_DOCUMENT_BYTES, refuseIfTooLarge } from './limits'
import { sift } from './skip'

export const isPatchName = (name: string): boolean => /\.(diff|patch)$/i.test(name)

/** Whether the name leaves open what the text is: a diff, a chat answer or a document. */
export function isOpenName(name: string): boolean {
  const language = languageOfPath(name)
  return language ? ['markdown', 'text'].includes(language) : extname(name) === ''
}

export function refuseIfEmpty(label: string, text: string): void {
  if (!text.trim()) throw new CrosscheckError('input', `${label} is empty. Give some code or text to review.`)
}

/** The change that a text holds, unless it is a source file, or a document that merely shows a diff. */
export async function diffIn(text: string, name: string | undefined, root?: string): Promise<Intake | null> {
  const isPatch = name !== undefined && isPatchName(name)
  const mayBeDiff = isPatch || ((!name || isOpenName(name)) && !text.startsWith('#!') && !isDocument(text, name))
  const diff = mayBeDiff ? await readDiff(text, root ? { root } : {}) : null
  if (diff) return sift(diff, 'found')
  if (!isPatch) return null
  throw new CrosscheckError('input', `${name} holds no unified diff. Make one with "git diff" or "diff -u".`)
}

export async function readPaste(paste: { text: string; name?: string | undefined }, root?: string): Promise<Intake> {
  const name = paste.name || undefined
  const label = name ?? 'The paste'
  const text = paste.text.replace(/^\uFEFF/, '')
  const bytes = Buffer.byteLength(text)
  const intakeOf = (files: RawFile[]): Intake =>
    sift({ title: files.map(({ path }) => path).join(', '), mode: 'file', files, skipped: [] }, 'alone')

  refuseIfEmpty(label, text)
  if (text.includes('\0')) throw new CrosscheckError('input', `${label} is binary, not text. Give source code.`)
  if (isNotebook(text, name)) {
    refuseIfTooLarge(label, bytes, MAX_DOCUMENT_BYTES)
    return intakeOf([readNotebook(text, name ?? 'paste.ipynb')])
  }
  refuseIfTooLarge(label, bytes, /^@@ -/m.test(text) ? MAX_DIFF_BYTES : undefined)
  const diff = await diffIn(text, name, root)
  if (diff) return diff

  refuseIfTooLarge(label, bytes)
  const answer = !name || isOpenName(name) ? await readChatAnswer(text, name) : null
  if (answer) return intakeOf(answer)
  if (name) return intakeOf([{ path: name, text }])
  const language = await guessLanguage(text)
  return intakeOf([{ path: `paste${extensionOf(language)}`, text, language }])
}
