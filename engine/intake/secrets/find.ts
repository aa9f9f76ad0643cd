import { lintSource } from '@secretlint/core'
import { secretLintProfiler } from '@secretlint/profiler'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import { noop, uniqBy, words } from 'es-toolkit'
import type { Span } from '../../workspace/splices'

export interface FoundSecret extends Span {
  /** In words, such as "github token". */
  readonly kind: string
}

// It has no switch, and searches all its earlier marks at each new one: minutes for a thousand files.
secretLintProfiler.mark = noop

const CONFIG = { rules: [{ id: 'recommended', rule: creator }] }
const SHORTEST_SECRET = 8

/** The library knows only long keys, which leaves out Ed25519. A key may be cut off, or stand in a string. */
const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:\s+\w+: .*){0,5}(?:(?!-----)[^{}$()]){0,200}?[\w+/]{40}(?:(?!-----)[^{}$()]){0,20000}/g
/** Addresses in documents, tests and development settings. */
const MADE_UP_LOGIN =
  /@(?:localhost|127\.0\.0\.1|(?:[\w-]+\.)*(?:example(?:\.\w+)?|test|local|invalid)|[\w-]+)(?![\w.-])|:(?:pass(?:word)?|pwd|secret|[$#%]?[{(<][^@/]*|\$\w+|%[sv]|%\w+%|\*+)@/i

const spansOf = (pattern: RegExp, text: string): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: { length }, index }) => ({ from: index, to: index + length }))

function occurrencesOf(value: string, text: string): Span[] {
  const spans: Span[] = []
  for (let from = text.indexOf(value); from >= 0; from = text.indexOf(value, from + value.length)) {
    spans.push({ from, to: from + value.length })
  }
  return spans
}

/** The keys, tokens and logins that are known by their form, wherever they stand. */
export async function findSecrets(text: string): Promise<FoundSecret[]> {
  // With a real name, some rules would open the file themselves.
  const source = { content: text, filePath: 'text', contentType: 'text' } as const
  const { messages } = await lintSource({ source, options: { config: CONFIG, noPhysicFilePath: true } })
  const distinct = uniqBy(messages, ({ data }) => JSON.stringify(data))
  const known = distinct.flatMap(({ messageId, data = {} }) => {
    if (messageId === 'PrivateKey') return []
    const kind = words(messageId).join(' ').toLowerCase()
    // A message's own range can miss a part of the secret that it names.
    return Object.values(data)
      .filter((value) => typeof value === 'string')
      .filter((value) => value.length >= SHORTEST_SECRET && !/\s/.test(value) && !MADE_UP_LOGIN.test(value))
      .filter((value) => !/x{4}|0{8}|example/i.test(value))
      .flatMap((value) => occurrencesOf(value, text).map((span) => ({ ...span, kind })))
  })
  return [...spansOf(PRIVATE_KEY, text).map((span) => ({ ...span, kind: 'private key' })), ...known]
}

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
