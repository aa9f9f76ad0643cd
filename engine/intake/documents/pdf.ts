// unpdf is pinned: from 1.4 on it needs Node 22, and on Node 20 silently misses the pictures on a page with text.
import { getResolvedPDFJS } from 'unpdf'
import { CrosscheckError } from '../../../shared/errors'
import type { Contents } from '../intake'
import { extracted } from './extracted'

async function readPages(bytes: Uint8Array): Promise<{ text: string; hasPicture: boolean }[]> {
  const { getDocument, OPS } = await getResolvedPDFJS()
  const painters = new Set(
    Object.entries(OPS).flatMap(([name, code]) => (/^paint(Inline)?Image/.test(name) ? [code] : [])),
  )
  // At any other verbosity, PDF.js writes its warnings to standard output.
  const task = getDocument({ data: new Uint8Array(bytes), verbosity: 0, isEvalSupported: false, useSystemFonts: true })
  try {
    const pdf = await task.promise
    const pages = []
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number)
      const { items } = await page.getTextContent()
      const { fnArray } = await page.getOperatorList()
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')
      pages.push({ text, hasPicture: fnArray.some((code) => painters.has(code)) })
      page.cleanup()
    }
    return pages
  } finally {
    await task.destroy()
  }
}

export async function readPdf(bytes: Uint8Array, path: string): Promise<Contents> {
  const pages = await readPages(bytes).catch((error: Error) => {
    const cause =
      error.name === 'PasswordException'
        ? 'is locked with a password. Save a copy without one.'
        : 'is damaged, or not a PDF. Export it again.'
    throw new CrosscheckError('input', `${path} ${cause}`, { cause: error })
  })
  const pictures = pages.flatMap(({ hasPicture }, index) => (hasPicture ? [`page ${index + 1}`] : []))
  return extracted(path, pages.map(({ text }) => text.replaceAll('\0', '')).join('\n\n'), pictures)
}
