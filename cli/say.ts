import { Help } from '@commander-js/extra-typings'
import { printable } from './terminal'

/** Printable, and broken between words with the margin on every line. Only a terminal has columns. Not for code. */
export const wrapped = (text: string, columns: number | undefined, margin = ''): string =>
  new Help().boxWrap(printable(text), (columns || Infinity) - margin.length).replace(/^/gm, margin)

/** A line of the result. */
export const say = (text: string): void => void process.stdout.write(`${printable(text)}\n`)

/** A line beside the result, for the person at the terminal. */
export const remark = (text: string): void => void process.stderr.write(`${wrapped(text, process.stderr.columns)}\n`)
