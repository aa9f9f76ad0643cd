import { partition } from 'es-toolkit'
import { lineOffsets, linesAt, splitLines } from '../../shared/lines'
import type { RuleMatch } from './analysis'

/** What other linters call our rules, without a plug-in's prefix. Each rule also answers to its own name. */
const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  useJsxKeyInIterable: ['jsx-key'],
  useHookAtTopLevel: ['rules-of-hooks'],
  useExhaustiveDependencies: ['exhaustive-deps'],
  noNestedComponentDefinitions: ['no-unstable-nested-components'],
  useAltText: ['alt-text'],
  useKeyWithClickEvents: ['click-events-have-key-events', 'no-static-element-interactions'],
  useValidAriaProps: ['aria-props'],
  useValidAriaRole: ['aria-role'],
  useAriaPropsForRole: ['role-has-required-aria-props'],
  useIframeTitle: ['iframe-has-title'],
  noPositiveTabindex: ['tabindex-no-positive'],
  noDangerouslySetInnerHtml: ['no-danger'],
  noGlobalEval: ['no-eval'],
  noExplicitAny: ['no-explicit-any'],
  noUnreachable: ['no-unreachable'],
  noUnsafeFinally: ['no-unsafe-finally'],
  noConstAssign: ['no-const-assign'],
  noUnsafeOptionalChaining: ['no-unsafe-optional-chaining'],
  useIsNan: ['use-isnan'],
  useValidTypeof: ['valid-typeof'],
  noDuplicateCase: ['no-duplicate-case'],
  noDuplicateObjectKeys: ['no-dupe-keys'],
  noAsyncPromiseExecutor: ['no-async-promise-executor'],
  noUndeclaredVariables: ['no-undef'],
  'html-injection': ['no-unsanitized/property', 'no-unsanitized/method', 'no-inner-html'],
  'function-from-text': ['no-new-func', 'no-implied-eval'],
  'force-unwrap': ['force_unwrapping'],
  'force-cast': ['force_cast'],
  'force-try': ['force_try'],
  E722: ['bare-except', 'W0702', 'B110', 'B112'],
  S110: ['broad-except', 'broad-exception-caught', 'BLE001'],
  S112: ['broad-except', 'broad-exception-caught', 'BLE001'],
  B006: ['dangerous-default-value'],
  B023: ['cell-var-from-loop'],
  SIM115: ['consider-using-with'],
  S102: ['exec-used'],
  S307: ['eval-used'],
}

/** Bandit's B608 is Ruff's S608. */
const SECURITY_RULE = /^ruff\/S(\d+)$/

/** A comment that turns rules off, or on again. With no names, it is about all of its tool's rules. */
interface Directive {
  readonly tool: string
  readonly names: readonly string[]
  readonly line: number
  /** `line`: that line. `off` and `on`: from that line on. */
  readonly effect: 'line' | 'off' | 'on'
}

const DIRECTIVE =
  /(?:#|\/\/|\/\*)\s*(?:(eslint|oxlint|swiftlint|pylint)(?:-|: ?)(disable|enable)(?:[-:](next-line|next|line|this|previous))?|(nosec|noqa|biome-ignore))(?![\w-])((?:(?!#|\/\/|\*\/).)*)/gi
const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g
const LINES_AWAY: Readonly<Record<string, number>> = { 'next-line': 1, next: 1, line: 0, this: 0, previous: -1 }

function namesIn(tool: string, rest: string): string[] {
  // These two take codes, and any other words after them are a reason.
  if (tool === 'nosec' || tool === 'noqa') return rest.match(/\b[A-Z]+\d+\b/g) ?? []
  const [listed = ''] = rest.split(tool === 'biome-ignore' ? ':' : /\s-+\s/)
  return (listed.match(/[@\w/-]+/g) ?? []).filter((name) => name !== 'all')
}

function directivesIn(text: string): Directive[] {
  return splitLines(text).flatMap((source, index) => {
    if (source.search(DIRECTIVE) < 0) return []
    const code = source.replace(STRING, '""')
    return [...code.matchAll(DIRECTIVE)].map(({ 1: linter, 2: verb, 3: reach, 4: word, 5: rest = '', index: at }) => {
      const tool = (linter ?? word ?? '').toLowerCase()
      const followsCode = code.slice(0, at).trim() !== ''
      const usual = tool === 'biome-ignore' ? 1 : word || (tool === 'pylint' && followsCode) ? 0 : undefined
      const away = reach ? LINES_AWAY[reach] : usual
      const effect = verb === 'enable' ? 'on' : away === undefined ? 'off' : 'line'
      return { tool, names: namesIn(tool, rest), line: index + 1 + (away ?? 0), effect }
    })
  })
}

function isAbout({ tool, names }: Directive, rule: string): boolean {
  const banditCode = SECURITY_RULE.exec(rule)?.[1]
  if (names.length === 0) return tool !== 'nosec' || banditCode !== undefined || rule === 'ruff/E722'
  const own = rule.slice(rule.indexOf('/') + 1)
  const known = [own, ...(OTHER_NAMES[own] ?? []), ...(banditCode && tool === 'nosec' ? [`B${banditCode}`] : [])]
  return names.some((name) => known.some((ours) => name === ours || name.endsWith(`/${ours}`)))
}

/** No comment makes a file parse, or a committed secret safe. */
const canBeSilenced = (rule: string) => /^(ruff|biome|ast-grep)\//.test(rule) && !rule.endsWith('/syntax')

/** Parts off the matches that the author has turned off with a comment, in the words of any common linter. */
export function applySilencers(
  text: string,
  all: readonly RuleMatch[],
): { matches: RuleMatch[]; silenced: RuleMatch[] } {
  const directives = all.length > 0 ? directivesIn(text) : []
  const offsets = directives.length > 0 ? lineOffsets(text) : []
  const [silenced, matches] = partition(all, ({ rule, span }) => {
    const about = canBeSilenced(rule) ? directives.filter((directive) => isAbout(directive, rule)) : []
    if (about.length === 0) return false
    // Linters differ in which end of a long statement they blame.
    const { line, endLine } = linesAt(offsets, span)
    return [line, endLine].some(
      (end) =>
        about.some((it) => it.effect === 'line' && it.line === end) ||
        about.findLast((it) => it.effect !== 'line' && it.line <= end)?.effect === 'off',
    )
  })
  return { matches, silenced }
}
