import { memoize } from 'es-toolkit'
import { stemmer } from 'stemmer'
import { eng } from 'stopword'

/** Words that any report may use, whatever it is about. */
const FILLER =
  'also cause causes causing code does doesn don fail fails failure function instead issue lead leads line may method ' +
  'not potential potentially problem result results so use used uses using when which will without wrong'
const STOP_WORDS = new Set([...eng, ...FILLER.split(' ')])

/** Remembered, because reports use the same few hundred words over and over. */
const termsIn = memoize((word: string): string[] => {
  const parts = word.split(/_|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u)
  return [parts.join(''), ...parts]
    .map((part) => part.toLowerCase())
    .filter((part) => part.length > 1 && !STOP_WORDS.has(part))
    .map((part) => stemmer(part))
})

/** Stems. An identifier counts whole and in its parts: `pageSize` and `PAGE_SIZE` are both pagesiz, page and size. */
export function termsOf(text: string): Set<string> {
  return new Set((text.match(/[\p{L}\p{N}_]+/gu) ?? []).flatMap((word) => termsIn(word)))
}

/** Each term of a text, with how much it counts before its rarity is known. */
export type Wording = ReadonlyMap<string, number>

/** The TF-IDF cosine of any two of these texts, by index. Quickest when `a` stays the same from call to call. */
export function similarities(texts: readonly Wording[]): (a: number, b: number) => number {
  const vocabulary = new Map<string, { id: number; texts: number }>()
  const entryOf = (term: string) => vocabulary.get(term) ?? { id: vocabulary.size, texts: 0 }
  for (const term of texts.flatMap((text) => [...text.keys()])) {
    const entry = entryOf(term)
    entry.texts++
    vocabulary.set(term, entry)
  }
  const vectors = texts.map((text) => {
    const terms = [...text].map(([term, weight]) => {
      const entry = entryOf(term)
      return { id: entry.id, weight: weight * (1 + Math.log((1 + texts.length) / (1 + entry.texts))) }
    })
    const length = Math.hypot(...terms.map(({ weight }) => weight))
    return terms.map(({ id, weight }) => ({ id, weight: weight / length }))
  })

  const spread = new Float64Array(vocabulary.size)
  let spreadFrom = -1
  return (a, b) => {
    if (a !== spreadFrom) {
      for (const { id } of vectors[spreadFrom] ?? []) spread[id] = 0
      for (const { id, weight } of vectors[a] ?? []) spread[id] = weight
      spreadFrom = a
    }
    let sum = 0
    for (const { id, weight } of vectors[b] ?? []) sum += weight * (spread[id] ?? 0)
    return sum
  }
}
