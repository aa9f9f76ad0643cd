const NAMES_MARKUP = /html|markup|svg|icon|template|rendered|formatted|^(data|res|resp|response|result)\b/i
const NAMES_USER_TEXT = /user|comment|message|msg|name|title|query|search|param|input|value|bio|post|location|url|hash/i

/** Markup that is handed over whole, as from the project's own server or renderer, whose job it was to escape it. */
export const isReadyHtml = (value: string): boolean =>
  /^[\w$.?!]+$/.test(value) && NAMES_MARKUP.test(value) && !NAMES_USER_TEXT.test(value)

/** A whole file shows where its values come from, so one that is not joined to markup needs a sign of a user's text. */
export const isUnsuspected = (value: string): boolean => !/[+`]/.test(value) && !NAMES_USER_TEXT.test(value)
