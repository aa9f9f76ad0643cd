import { styleText } from 'node:util'
import { printable } from '../engine/export/printable'

export { printable, printableJson } from '../engine/export/printable'

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string

/** Makes text printable, and colours it if the stream shows colour. */
export const paintFor =
  (stream: NodeJS.WriteStream): Paint =>
  (style, text) =>
    stream.isTTY && stream.hasColors() ? styleText(style, printable(text)) : printable(text)
