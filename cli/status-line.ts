import type { ModelProgress } from '../shared/model'
import { wrapped } from './say'
import { printable } from './terminal'

const REDRAW_MS = 100
/** How often a log, which cannot be redrawn, gets a status line. */
const LOG_MS = 10_000
/** For a terminal that reports no size. */
const USUAL_COLUMNS = 80

/** Lasting lines, with one line of status beneath them. */
export class StatusLine {
  #shownAt = Date.now()
  #step = ''

  constructor(private readonly stream: NodeJS.WriteStream) {}

  log(line: string): void {
    this.clear()
    const text = line.trimStart()
    const margin = line.slice(0, line.length - text.length)
    this.stream.write(`${wrapped(oneLine(text), this.stream.columns, margin)}\n`)
  }

  show(status: () => string): void {
    const { stream } = this
    if (Date.now() - this.#shownAt < (stream.isTTY ? REDRAW_MS : LOG_MS)) return
    this.#shownAt = Date.now()
    this.clear()
    stream.write(
      stream.isTTY ? oneLine(status()).slice(0, (stream.columns || USUAL_COLUMNS) - 1) : `${oneLine(status())}\n`,
    )
  }

  /** A log gets each new step at once, since the next may be a long wait. */
  showStep(progress: ModelProgress): void {
    if (progress.message !== this.#step) this.#shownAt = 0
    this.#step = progress.message
    this.show(() => describeProgress(progress))
  }

  clear(): void {
    if (!this.stream.isTTY) return
    this.stream.cursorTo(0)
    this.stream.clearLine(1)
  }
}

const oneLine = (text: string) => printable(text).replace(/[\n\t]/g, ' ')

const describeProgress = ({ message, fraction }: ModelProgress): string =>
  fraction === null ? message : `${message} ${Math.floor(fraction * 100)}%`
