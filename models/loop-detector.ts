/** In characters: the longest passage whose repetition is noticed. */
const MAX_PERIOD = 1500
const MIN_REPEATS = 4
/** Real code repeats itself too (a ruler, a row of zeros), but seldom for this many characters. */
const MIN_SPAN = 600

/** Notices when streamed text has become one passage over and over. */
export class LoopDetector {
  readonly #seen: number[] = []
  /** For each period, how many of the latest characters equal the one that far before them. */
  readonly #runs = new Uint32Array(MAX_PERIOD + 1)

  /** True if the text so far has run into a loop, which ends the detector's use. */
  push(text: string): boolean {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index)
      const length = this.#seen.length
      for (let period = Math.min(length, MAX_PERIOD); period > 0; period--) {
        const run = this.#seen[length - period] === code ? (this.#runs[period] ?? 0) + 1 : 0
        this.#runs[period] = run
        if (run >= period * (MIN_REPEATS - 1) && run + period >= MIN_SPAN) return true
      }
      this.#seen.push(code)
    }
    return false
  }
}
