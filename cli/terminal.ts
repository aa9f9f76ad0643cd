import { fstatSync, writeFileSync } from 'node:fs'
import { styleText } from 'node:util'
import { attempt, noop, once } from 'es-toolkit'
import { printable } from '../engine/export/printable'
import { INCOMPLETE } from './exit-status'

export { printable, printableJson } from '../engine/export/printable'

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string

/** Makes text printable, and colours it if the stream shows colour. */
export const paintFor =
  (stream: NodeJS.WriteStream): Paint =>
  (style, text) =>
    stream.isTTY && stream.hasColors() ? styleText(style, printable(text)) : printable(text)

export const complain = (message: string): void => void process.stderr.write(`crosscheck: ${printable(message)}\n`)

/** Output that does not all arrive fails the command. Lost progress does not, nor a reader that left, as `head` does. */
export function guardOutput(): void {
  const { stdout, stderr } = process
  const fail = once(({ message }: Error) => {
    complain(`The output could not be written (${message}). Free some space, and run the command again.`)
    process.exitCode = INCOMPLETE
  })
  stderr.on('error', noop)
  stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(error))
  // Node writes to a file once, and does not notice if the disk took only a part.
  if (fstatSync(stdout.fd).isFile()) {
    stdout._write = (chunk, _, done) => done(attempt<void, Error>(() => writeFileSync(stdout.fd, chunk))[0])
  }
}
