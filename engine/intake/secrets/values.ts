import { spansOf } from '../../workspace/secrets'
import type { Span } from '../../workspace/splices'

const SETTING = /^([ \t#]*(?:export )?["']?[\w./@:-]{1,80}?["']?[ \t]*(?:=|: )[ \t]*)?(.*)$/gm
const SECRET_NAME = /pass|pwd|secret|token|key(?!board|word|map)|auth(?!or(?!i[sz]))|credential|dsn|salt|signature/i
const PUBLIC_NAME = /public|publishable|(?:_|\b)(?:url|uri|path|file|id|domain|expires?|ttl)\W*$/i
const PLAIN_VALUE = /^["']?(?:true|false|\d{1,5})["']?,?$/i
const STAND_IN = /^(?:""|'')|^["']?(?:[$<{[]|ENC\[|encrypted:|op:\/\/|x{3}|your|change|example|dummy|test|todo)/i

/** The last line of a value in Base64 looks like a name with no value. */
const BASE64_END = /^(?=.*[a-z])[ \t#]*[A-Za-z\d/]+={1,2}["']?[ \t]*$/
const LOGIN = /\bpassword\s+[^\s$]|^[^#].*:.*:[^$]/

/** In a list of logins, no part of a line is safe to show. */
export const loginsIn = (text: string): (Span & { kind?: string })[] =>
  spansOf(/\S.*/g, text).map((span) => ({
    ...span,
    ...(LOGIN.test(text.slice(span.from, span.to)) && { kind: 'login' }),
  }))

/** In a file that is meant for secrets, any value may be one. Those whose names say so get a kind. */
export function valuesIn(text: string): (Span & { kind?: string })[] {
  return Array.from(text.matchAll(SETTING)).flatMap(({ 0: line, 1: name = '', 2: value = '', index }) => {
    if (name && BASE64_END.test(line)) return { from: index, to: index + line.length }
    if (!value.trim() || value.startsWith('-----') || (PLAIN_VALUE.test(value) && !/pass|pin|secret/i.test(name)))
      return []
    const isSecret = SECRET_NAME.test(name) && !PUBLIC_NAME.test(name) && !STAND_IN.test(value)
    const from = index + name.length
    return { from, to: from + value.length, ...(isSecret && { kind: 'password or token' }) }
  })
}
