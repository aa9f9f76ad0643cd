import { CrosscheckError } from '../../../shared/errors'
import type { Contents } from '../intake'
import { refuseIfTooLarge } from '../limits'

/** The text that was taken out of a document. `pictures` says where each one is, such as `page 3`. */
export function extracted(path: string, text: string, pictures: readonly string[]): Contents {
  if (!text.trim()) {
    const cause = pictures.length
      ? 'holds only pictures, as a scan does. Run text recognition (OCR) on it, or paste its text.'
      : 'holds no text. Choose another file, or paste the text.'
    throw new CrosscheckError('input', `${path} ${cause}`)
  }
  refuseIfTooLarge(`The text of ${path}`, Buffer.byteLength(text))
  return {
    files: [{ path, text: `${text.trim()}\n`, language: 'markdown', adviceOnly: true }],
    skipped: pictures.map((place) => ({ path: `${path} (${place})`, reason: 'pictures are not read', unread: true })),
  }
}
