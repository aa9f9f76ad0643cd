import { lintSource } from '@secretlint/core'
import { secretLintProfiler } from '@secretlint/profiler'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import { noop, uniqBy } from 'es-toolkit'
import type { Span } from './splices'

interface FoundSecret extends Span {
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
const OWN_FORMS = { 'private key': PRIVATE_KEY, 'stripe key': /\b[sr]k_live_(?!\w*x{4})[A-Za-z\d]{24,}/g }
/** Addresses in documents, tests and development settings. */
const MADE_UP_LOGIN =
  /@(?:localhost|127\.0\.0\.1|(?:[\w-]+\.)*(?:example(?:\.\w+)?|test|local|invalid)|[\w-]+)(?![\w.-])|:(?:pass(?:word)?|pwd|secret|[$#%]?[{(<][^@/]*|\$\w+|%[sv]|%\w+%|\*+)@/i

export const spansOf = (pattern: RegExp, text: string): Span[] =>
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
    const kind = messageId.replace(/_|(?<=[A-Za-z])(?=[A-Z][a-z])/g, ' ').toLowerCase()
    // A message's own range can miss a part of the secret that it names.
    return Object.values(data)
      .filter((value) => typeof value === 'string')
      .filter((value) => value.length >= SHORTEST_SECRET && !/\s/.test(value) && !MADE_UP_LOGIN.test(value))
      .filter((value) => !/x{4}|0{8}|example/i.test(value))
      .flatMap((value) => occurrencesOf(value, text).map((span) => ({ ...span, kind })))
  })
  const own = Object.entries(OWN_FORMS).flatMap(([kind, form]) =>
    spansOf(form, text).map((span) => ({ ...span, kind })),
  )
  return [...own, ...known]
}

/** Every line and column stays where it is, and so do quotes and escapes, so that the code still parses. */
export function masked(text: string, spans: readonly Span[]): string {
  const units = spans.length > 0 ? text.split('') : [text]
  for (const { from, to } of spans) {
    const hidden = text.slice(from, to).replace(/\\[nrt]|[^\s!-/:-@[-`{-~]/g, (unit) => (unit[1] ? unit : 'x'))
    for (let at = from; at < to; at++) units[at] = hidden.charAt(at - from)
  }
  return units.join('')
}

export const withoutSecrets = async (text: string): Promise<string> => masked(text, await findSecrets(text))
