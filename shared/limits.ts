import prettyBytes from 'pretty-bytes'
import { Unreadable } from './errors'

const MIB = 1024 * 1024

export const MAX_FILE_BYTES = 2 * MIB
export const MAX_DIFF_BYTES = 20 * MIB
/** A notebook, PDF or Word file is mostly outputs and pictures. Its text is still held to `MAX_FILE_BYTES`. */
export const MAX_DOCUMENT_BYTES = 100 * MIB
/** Reading a PDF takes some milliseconds a page, and a Word file about fifty times its markup in memory. */
export const MAX_PDF_PAGES = 1000
export const MAX_WORD_MARKUP_BYTES = 10 * MIB
export const MAX_FILES = 5000
/** A timer that is set for longer goes off at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1

export const describeBytes = (bytes: number): string => prettyBytes(bytes, { binary: true })

export function refuseIfTooLarge(name: string, bytes: number, limit = MAX_FILE_BYTES): void {
  if (bytes <= limit) return
  const [size, most] = [bytes, limit].map(describeBytes)
  const excess = size === most ? 'is just over' : `is ${size}, over`
  throw new Unreadable(name, `${excess} the limit of ${most}. Review a part of it.`)
}

export function refuseIfTooMany(name: string, files: number): void {
  if (files <= MAX_FILES) return
  const most = MAX_FILES.toLocaleString('en')
  throw new Unreadable(name, `has more files than the limit of ${most}. Review a part of it.`)
}
