const NAMES_MARKUP = /html|markup|svg|icon|template|rendered|formatted|^(data|res|resp|response|result)\b/i
const NAMES_USER_TEXT = /user|comment|message|msg|name|title|query|search|param|input|value|bio|post|location|url|hash/i

/** Markup that is handed over whole, as from the project's own server or renderer, whose job it was to escape it. */
export const isReadyHtml = (value: string): boolean =>
  /^[\w$.?!]+$/.test(value) && NAMES_MARKUP.test(value) && !NAMES_USER_TEXT.test(value)

const VISITORS_TEXT =
  /\blocation\b|searchParams|\breq(uest)?\.(body|params|headers|cookies)|\bprompt\(|\bdocument\.(cookie|referrer|URL)|\.value\b|\.val\(\)|user|comment|author|\bquery\b|\bbio\b/i
/** A quoted key or label names no variable, and an id or a count holds no markup. */
const NOT_TEXT = /'[^']*'|"[^"]*"|[\w.]*(Id|_id|\.id|Count|_count)\b/g

/** Pages mostly build markup from their own labels and numbers, so this looks for a sign of someone else's text. */
export const isVisitorsText = (value: string): boolean => VISITORS_TEXT.test(value.replace(NOT_TEXT, ''))
