import { styleText } from 'node:util'

/** Code, paths and model text must not steer the terminal, so control and direction characters are spelled out. */
export const printable = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string

/** Makes text printable, and colours it if the stream shows colour. */
export const paintFor =
  (stream: NodeJS.WriteStream): Paint =>
  (style, text) =>
    stream.isTTY && stream.hasColors() ? styleText(style, printable(text)) : printable(text)

/** Still the same JSON: `printable` writes JSON's own escapes, and only inside strings. */
export const printableJson = (value: unknown): string => `${printable(JSON.stringify(value, null, 2))}\n`
