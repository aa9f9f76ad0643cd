const NAMES_MARKUP = /html|markup|svg|icon|template|rendered|formatted|^(data|res|resp|response|result)\b/i
const NAMES_USER_TEXT = /user|comment|message|msg|name|title|query|search|param|input|value|bio|post|location|url|hash/i

/** Markup that is handed over whole, as from the project's own server or renderer, whose job it was to escape it. */
export const isReadyHtml = (value: string): boolean =>
  /^[\w$.?!]+$/.test(value) && NAMES_MARKUP.test(value) && !NAMES_USER_TEXT.test(value)

/** What the visitor's browser or request supplies. */
const FROM_VISITOR =
  /\blocation\.(hash|search|href|pathname)|searchParams|\breq(uest)?\.(body|params|query|headers|cookies)|\bprompt\(|\bdocument\.(cookie|referrer|URL)|(input|field|textarea|target)\w*\.value\b|\.val\(\)/i
/** What one visitor writes and another reads. */
const WRITTEN_BY_VISITOR =
  /\b(user|author|comment|post|review)\??\.\w*(name|title|text|body|content|bio)\b|\.(comment|bio)\b(?![.?])/i
/** It may well escape what it is given. */
const BUILDS_MARKUP = /^[\w$.]*(html|render|build|template)\w*\(/i

/** Pages mostly build markup from their own labels and numbers, so this looks for a sign of someone else's text. */
export const isVisitorsText = (value: string): boolean =>
  !BUILDS_MARKUP.test(value) &&
  [FROM_VISITOR, WRITTEN_BY_VISITOR].some((sign) => sign.test(value.replace(/'[^']*'|"[^"]*"/g, '')))
