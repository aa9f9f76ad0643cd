import { applySplices, type Splice } from '../../shared/edit'
import { toLf } from '../../shared/lines'
import { overlap } from './splices'

export interface Replacement {
  readonly find: string
  readonly replace: string
}

/** The new text, with LF line ends; or why the replacements cannot be applied. */
export function applyReplacements(
  text: string,
  replacements: readonly Replacement[],
): { text: string } | { refusal: string } {
  const haystack = toLf(text)
  const splices: Splice[] = []
  for (const replacement of replacements) {
    const find = toLf(replacement.find)
    if (!find.trim()) return { refusal: 'A replacement names no text to find.' }
    const from = haystack.indexOf(find)
    if (from < 0) return { refusal: `${JSON.stringify(find)} is not in the file.` }
    if (haystack.includes(find, from + 1)) return { refusal: `${JSON.stringify(find)} occurs more than once.` }
    const splice = { from, to: from + find.length, insert: toLf(replacement.replace) }
    if (splices.some((other) => overlap(splice, other))) return { refusal: 'Two of its replacements overlap.' }
    splices.push(splice)
  }
  return {
    text: applySplices(
      haystack,
      splices.sort((a, b) => a.from - b.from),
    ),
  }
}
