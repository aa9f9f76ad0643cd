import { memoize, uniq } from 'es-toolkit'
import escapeRegExp from 'escape-string-regexp'
import QuickLRU from 'quick-lru'

/** How many variables back a value is followed, and over how many statements. */
const [MOST_HOPS, LOOK_BACK] = [3, 100]
export const STRING = /[a-z]{0,2}(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/gi
const STRING_OR_COMMENT = new RegExp(`${STRING.source}|#.*`, 'gi')
const SHAPES_LINES = new RegExp(`${STRING.source}|\\\\\\r?\\n|[()[\\]{}\\n]`, 'gi')
const VARIABLE = /(?<![\w.])(?!self\b)[a-z_]\w*\b(?![(=])/gi

/** By `=`, `+=`, `for`, `as` or `:=`. */
export const BINDS_NAME = /^[\w, ]*NAME[\w, ]*(:[^=]+)?\+?=(?!=)|\bfor\b.*NAME.* in |\bas NAME|NAME\s*:=/

/** Whether `text` matches `pattern`, in which NAME stands for the variable `name`. */
export const uses = (text: string, name: string, pattern: RegExp): boolean =>
  new RegExp(
    pattern.source.replaceAll('NAME', () => `(?<![\\w.])${escapeRegExp(name)}\\b`),
    pattern.flags,
  ).test(text)

const feeds = (statement: string, name: string) =>
  statement.includes(name) &&
  (uses(statement, name, BINDS_NAME) || uses(statement, name, /^NAME\.(append|extend|update)\(/))

/** The expressions in an f-string. Any other literal has none. */
export const fieldsOf = (literal: string): string[] =>
  /^r?f/i.test(literal) ? Array.from(literal.matchAll(/\{([^{}]+)\}/g), ([, field = '']) => field) : []

/** Of each string, only the fields of an f-string are left. */
export const withoutWords = (code: string): string =>
  code.replace(STRING, (literal) => `{${fieldsOf(literal).join('} {')}}`)

interface Statement {
  /** Without comments. */
  readonly code: string
  readonly end: number
}

/** A line goes on while a bracket or a long string is open, or after a backslash. */
function statementsOf(text: string): Statement[] {
  const code = text.replace(STRING_OR_COMMENT, (part) => (part.startsWith('#') ? ' '.repeat(part.length) : part))
  const statements = []
  let [from, depth] = [0, 0]
  for (const { 0: part, index } of `${code}\n`.matchAll(SHAPES_LINES)) {
    if ('([{'.includes(part)) depth++
    else if (')]}'.includes(part)) depth--
    else if (part === '\n' && depth <= 0) {
      statements.push({ code: code.slice(from, index).trim(), end: index })
      from = index
      depth = 0
    }
  }
  return statements
}

/** A file's matches are weighed one after another. */
const statementsIn = memoize(statementsOf, { cache: new QuickLRU<string, Statement[]>({ maxSize: 1 }) })

/** The statement at an offset, and those between `scopeStart` and it that its variables come from. */
export function originsOf(text: string, offset: number, scopeStart: number): string {
  const all = statementsIn(text)
  const at = all.findLastIndex(({ end }) => end <= offset) + 1
  const earlier = all.slice(Math.max(0, at - LOOK_BACK), at).flatMap(({ code, end }) => (end > scopeStart ? code : []))
  const origins = new Set([all[at]?.code ?? ''])
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const names = uniq(withoutWords([...origins].join('\n')).match(VARIABLE) ?? [])
    for (const statement of earlier) if (names.some((name) => feeds(statement, name))) origins.add(statement)
  }
  return [...origins].join('\n')
}
