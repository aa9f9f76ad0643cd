import { maxBy, sumBy } from 'es-toolkit'
import { z } from 'zod'
import { splitLines, squashed } from '../../shared/lines'
import type { LineRange } from '../../shared/source'

const NEIGHBOURS = 6
const NEIGHBOUR_LENGTH = 80
/** On each side. A generated file may hold thousands. */
const TWINS = 5
/** Less than any neighbour weighs, so that order decides only among places that look the same. */
const SAME_RANK = 0.001

/** The lines around one occurrence of some code, the nearest first, and which occurrence in its file it is. */
const Setting = z.object({ above: z.array(z.string()), below: z.array(z.string()), rank: z.int() })
type Setting = z.infer<typeof Setting>

/** A place in a file, told without line numbers. `twins` are the other places that held the same code. */
export const Spot = z.object({ code: z.array(z.string()).min(1), setting: Setting, twins: z.array(Setting) })
export type Spot = z.infer<typeof Spot>

function likeness(a: Setting, b: Setting): number {
  const shared = (ours: string[], theirs: string[]) =>
    sumBy(ours, (line, at) => (theirs.includes(line) ? 1 / (1 + Math.max(at, theirs.indexOf(line))) : 0))
  return shared(a.above, b.above) + shared(a.below, b.below) + (a.rank === b.rank ? SAME_RANK : 0)
}

/** Tells identical lines of one file apart by their neighbours, whatever the indentation and the blank lines. */
export class Spots {
  readonly #lines: readonly { readonly code: string; readonly number: number }[]

  constructor(text: string) {
    this.#lines = splitLines(text)
      .map((line, index) => ({ code: squashed(line), number: index + 1 }))
      .filter(({ code }) => code)
  }

  /** Null if those lines are blank. */
  at({ line, endLine }: LineRange): Spot | null {
    const within = this.#lines.filter(({ number }) => line <= number && number <= endLine)
    const code = within.map(({ code }) => code)
    const all = this.#occurrences(code)
    const own = all.find(({ lines }) => lines.line === within[0]?.number)
    if (!own) return null
    const twins = all.filter((other) => other !== own && Math.abs(other.setting.rank - own.setting.rank) <= TWINS)
    return { code, setting: own.setting, twins: twins.map(({ setting }) => setting) }
  }

  /** Where a spot of an earlier version is now: `gone` if only its twins are left, `rewritten` if not even they are. */
  find({ code, setting: own, twins }: Spot): LineRange | 'gone' | 'rewritten' {
    const all = this.#occurrences(code)
    if (all.length === 0) return 'rewritten'
    const isTwin = (setting: Setting) => twins.some((twin) => likeness(twin, setting) > likeness(own, setting))
    const candidates = all.filter(({ setting }) => !isTwin(setting))
    return maxBy(candidates, ({ setting }) => likeness(own, setting))?.lines ?? 'gone'
  }

  #occurrences(code: readonly string[]): { lines: LineRange; setting: Setting }[] {
    const lines = this.#lines
    const between = (from: number, to: number) =>
      lines.slice(Math.max(0, from), to).map(({ code }) => code.slice(0, NEIGHBOUR_LENGTH))
    const found: { lines: LineRange; setting: Setting }[] = []
    for (const [start, { number }] of lines.entries()) {
      if (!code.every((line, offset) => lines[start + offset]?.code === line)) continue
      const end = start + code.length
      const [above, below] = [between(start - NEIGHBOURS, start).reverse(), between(end, end + NEIGHBOURS)]
      found.push({
        lines: { line: number, endLine: lines[end - 1]?.number ?? number },
        setting: { above, below, rank: found.length },
      })
    }
    return found
  }
}
