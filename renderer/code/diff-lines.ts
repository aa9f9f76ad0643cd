import { toLf } from '../../shared/lines'
import type { SourceFile } from '../../shared/source'

export interface DiffLine {
  readonly kind: 'same' | 'added' | 'removed'
  readonly text: string
  /** Its number on each side that has it. */
  readonly before: number | null
  readonly after: number | null
  /** Where it starts: in the old text if it is removed, and otherwise in the new. */
  readonly offset: number
  /** The characters in which it differs from the line that it replaces, or that replaces it. */
  changed?: readonly [from: number, to: number]
}

export interface Diff {
  readonly lines: readonly DiffLine[]
  /** With LF line ends. The old text is empty unless a line is removed. */
  readonly oldText: string
  readonly newText: string
}

const WORD = /[\p{L}\p{N}_]/u
/** Lines that share less than this are different lines, not one that was changed. */
const LEAST_SHARED = 0.3

function markDifference(removed: DiffLine, added: DiffLine): void {
  const [a, b] = [removed.text, added.text]
  const shortest = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < shortest && a[head] === b[head]) head++
  while (head > 0 && WORD.test(a.charAt(head - 1)) && WORD.test(a.charAt(head) + b.charAt(head))) head--
  while (tail < shortest - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  const shared = a.slice(0, head).trimStart().length + tail
  if (shared < LEAST_SHARED * Math.max(a.trim().length, b.trim().length)) return
  removed.changed = [head, a.length - tail]
  added.changed = [head, b.length - tail]
}

/** Every line of a file, with those that its change removes in their places. Numbers start at `first`. */
export function diffOf({ text, change }: Pick<SourceFile, 'text' | 'change'>, first = 1): Diff {
  const newText = toLf(text)
  const texts = newText ? newText.replace(/\n$/, '').split('\n') : []
  const added = new Set(change?.added)
  const runs = change?.removed.toSorted((a, b) => a.before - b.before) ?? []
  const lines: DiffLine[] = []
  const old: string[] = []
  let [oldOffset, offset, nextRun] = [0, 0, 0]
  const keepOld = (text: string) => {
    oldOffset += text.length + 1
    return old.push(text) + first - 1
  }

  let replaced: DiffLine[] = []
  for (let number = 1; number <= texts.length + 1; number++) {
    const text = texts[number - 1]
    for (let run = runs[nextRun]; run && (run.before <= number || text === undefined); run = runs[++nextRun]) {
      replaced = run.text
        .split('\n')
        .map((text) => ({ kind: 'removed', text, offset: oldOffset, before: keepOld(text), after: null }))
      for (const line of replaced) lines.push(line)
      // Only runs of one length can be paired line by line.
      if (!added.has(number + replaced.length - 1) || added.has(number + replaced.length)) replaced = []
    }
    if (text === undefined) break
    const isAdded = added.has(number)
    const before = isAdded ? null : keepOld(text)
    const line: DiffLine = { kind: isAdded ? 'added' : 'same', text, offset, before, after: number + first - 1 }
    const counterpart = isAdded ? replaced.shift() : undefined
    if (counterpart) markDifference(counterpart, line)
    if (!isAdded) replaced = []
    lines.push(line)
    offset += text.length + 1
  }
  return { lines, oldText: runs.length ? old.join('\n') : '', newText }
}
