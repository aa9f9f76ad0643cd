import { Lang, parse } from '@ast-grep/napi'
import { groupBy, memoize, once, uniq } from 'es-toolkit'
import type { Span } from '../../workspace/splices'
import type { AnalyserOutput, Defect, RuleMatch, Subject } from '../analysis'
import { allOf, spanOf } from '../ast-grep/nodes'
import { adviceAt, syntaxMatch } from '../rule'
import { undefinedNameMatches } from '../undefined-names'
import { isRealError, readingsOf } from './readings'
import { BIOME_RULES } from './rules'
import { type Hit, lint, type Reading, UNDEFINED_NAME } from './workspace'

const REACT_HOOK = /^use(Effect|LayoutEffect|Callback|Memo|State|Reducer|Ref)$/

/** A limit of the parser, and no fault in the text. */
const GAVE_UP = /nesting exceeds maximum depth/

/** Only a type checker can tell: `Error | any` is `any`, and so may an alias be. */
const NEEDS_TYPES = /^Catch clause variable type annotation/

const errorCount = (hits: readonly Hit[]) => hits.filter(({ name }) => name === 'parse').length

function bestReading(subject: Subject): { reading: Reading; hits: Hit[] } {
  const [first, ...others] = readingsOf(subject)
  const plain = { reading: first, hits: lint(subject.text, first) }
  if (errorCount(plain.hits) === 0) return plain
  for (const reading of others) {
    const hits = lint(subject.text, reading)
    if (errorCount(hits) === 0) return { reading, hits }
  }
  return plain
}

/** Biome knows a hook only through its import, which a fragment leaves out. Imports are hoisted, so it can go last. */
function withHooksImported(text: string, reading: Reading, hits: Hit[]): Hit[] {
  const names = hits.filter(({ name }) => name === UNDEFINED_NAME).map(({ span }) => text.slice(span.from, span.to))
  const hooks = uniq(names.filter((name) => REACT_HOOK.test(name)))
  if (hooks.length === 0) return hits
  return lint(text, { ...reading, after: `${reading.after ?? ''}\nimport { ${hooks.join(', ')} } from 'react'` })
}

function matchesIn(hits: readonly Hit[], { text, whole }: Subject): RuleMatch[] {
  // Even for plain TypeScript: a search for JSX nodes throws in a grammar that has none.
  const tree = once(() => parse(Lang.Tsx, text).root())
  const nodesOf = memoize((kinds: string) =>
    allOf(tree(), ...kinds.split(' ')).map((node) => ({ node, ...spanOf(node) })),
  )
  const around = (span: Span, kinds: readonly string[]) =>
    nodesOf(kinds.join(' ')).findLast(({ from, to }) => from <= span.from && span.to <= to)?.node
  const widen = (span: Span, kind: string): Span => {
    const node = around(span, [kind])
    return node ? spanOf(node) : span
  }

  const placed = hits.flatMap((hit) => {
    const rule = BIOME_RULES[hit.name]
    // A fragment cut from a component has its hooks at the top level.
    const isCutOut =
      !whole && hit.name === 'useHookAtTopLevel' && /module level|not a hook or component/.test(hit.message)
    return rule && !isCutOut && !rule.ignores?.test(hit.message)
      ? [{ ...hit, rule, span: rule.widenTo ? widen(hit.span, rule.widenTo) : hit.span }]
      : []
  })
  return Object.values(groupBy(placed, ({ name, span }) => `${name} ${span.from}`)).flatMap((group) => {
    const [first] = group
    if (!first) return []
    const { name, rule, span } = first
    const advice = adviceAt(rule, {
      text,
      code: text.slice(span.from, span.to),
      around: (...kinds) => around(span, kinds),
      messages: group.map(({ message }) => message),
    })
    if (!advice) return []
    const { tier, certain, needsContext, title, why, how, fixable } = advice
    // Biome's fix mends one message, which would leave the others of a group standing.
    const fix = fixable && group.length === 1 ? first.fix() : null
    return [{ rule: `biome/${name}`, tier, certain, needsContext, title, why, how, span, fix }]
  })
}

export function analyseWithBiome(subject: Subject): AnalyserOutput {
  const { reading, hits } = bestReading(subject)
  const limit = hits.find(({ name, message }) => name === 'parse' && GAVE_UP.test(message))
  // Data that deep is left to the reviewers, but code would go unchecked in silence.
  if (limit && subject.language.startsWith('json')) return { matches: [], defects: [], parser: 'none' }
  if (limit) throw new Error(limit.message)
  const defects = hits.flatMap(({ name, message, span }): Defect[] => {
    if (name === 'parse') return NEEDS_TYPES.test(message) ? [] : [{ kind: 'syntax', message, span }]
    return name === UNDEFINED_NAME ? [{ kind: 'undefined-name', message, span }] : []
  })
  const matches = [
    ...matchesIn(withHooksImported(subject.text, reading, hits), subject),
    ...undefinedNameMatches(`biome/${UNDEFINED_NAME}`, defects, subject),
  ]
  const error = defects.find(({ kind }) => kind === 'syntax')
  if (error && isRealError(subject, error))
    return { matches: [syntaxMatch('biome', error), ...matches], defects, parser: 'exact' }
  return { matches, defects, parser: error || subject.language === 'css' ? 'rough' : 'exact' }
}
