/** Code, paths and model text must not steer a terminal, so control and direction characters are spelled out. */
export const printable = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Still the same JSON: `printable` writes JSON's own escapes, and only inside strings. */
export const printableJson = (value: unknown): string => `${printable(JSON.stringify(value, null, 2))}\n`
