import escapeStringRegexp from 'escape-string-regexp'
import type { Span } from '../editing/splices'

/** More than this and the quote says nothing about a place. */
const MOST_MATCHES = 50
/** The longest quote looked for; a regular expression cannot be of any length. */
const LONGEST_QUOTE = 4000

/**
 * Where a quote stands, whatever its spacing, the likeliest place first: the nearest after the declaration of
 * `inside`, the function or section that the reviewer named.
 */
export function locate(
  text: string,
  quote: string,
  inside = '',
  within: readonly Span[] = [{ from: 0, to: text.length }],
): Span[] {
  const parts = quote.match(/\w+|\S/gu) ?? []
  if (parts.length === 0 || quote.length > LONGEST_QUOTE) return []
  const pattern = new RegExp(parts.map(escapeStringRegexp).join('\\s*'), 'g')
  const spans: Span[] = []
  for (const { from, to } of within) {
    for (const { index, 0: match } of text.slice(from, to).matchAll(pattern)) {
      if (spans.length === MOST_MATCHES) break
      spans.push({ from: from + index, to: from + index + match.length })
    }
  }
  const start = declarationOf(text, inside)
  return [...spans.filter(({ to }) => to > start), ...spans.filter(({ to }) => to <= start)]
}

function declarationOf(text: string, inside: string): number {
  const name = inside.replace(/\(.*/s, '').split('.').at(-1)?.trim()
  if (!name) return 0
  const word = `${escapeStringRegexp(name)}(?!\\w)`
  const declared = text.search(new RegExp(`(?:\\b(?:def|func|function|fn|fun|class|struct|const|let|var)|#) +${word}`))
  return declared >= 0 ? declared : Math.max(0, text.search(new RegExp(`(?<!\\w)${word}`)))
}
