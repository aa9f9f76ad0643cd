import type { SgNode } from '@ast-grep/napi'
import type { Subject } from '../analysis'
import { allOf, childOf, hitAt, isKind, spanOf, textOf } from './nodes'
import type { Hit, Rule } from './rule'
import { reachesUsers } from './swift-builds'
import { ELEMENT, isGuarded } from './swift-guards'

const STRING = /#"[^\n]*"#|"([^"\\]|\\[^(])*"/g
/** What the app ships with or the system always has: it fails on the first run or never. */
const BUILT_IN =
  /\bBundle\b|\binfoDictionary\b|[sS]toryboard|\bdequeueReusable|\b(mutableC|c)opy\(\)$|\.urls?\(\s*for:|SettingsURLString|\.data\(\s*using:\s*[\w.]*utf8\s*\)$|\.allCases\b|^URLComponents\(url:[^()]*\)$|\.(components\(separatedBy|split\(separator):[^()]*\)\.(first|last)$/
/** What a server, another app or the user supplies. */
const OUTSIDE =
  /URLSession|\.(data|download|upload)Task\b|\.(data|bytes)\((from|for):|\bjson\w*[?!]?\[|Pasteboard\.general|\.queryItems[?!]?(\[|\.first\b)|\breadLine\(|\breq(uest)?\.(parameters|query|headers|content)\b|\b(U?Int\d*|Double|Float|Decimal|URL)\((string: )?[\w.]+\.(text|stringValue)\b/
/** What comes from outside the function, but may be what the app itself has stored or sent. */
const STORED =
  /JSONSerialization\.jsonObject|\.decode\(|Unarchiver|\(contentsOf(File)?:|UserDefaults\.standard|\buserInfo[?!]?\[|\.environment\[|CommandLine\.arguments/
/** A conversion that gives nil for input that it does not accept. */
const CONVERSION =
  /^(U?Int\d*|Double|Float)\(|^(URL|UUID|Decimal|Data|UIImage|NSImage)\((string|uuidString|base64Encoded|data):|\.queryItems$|\.date\(from: (?!\w*[cC]omponents)/
/** How many variables back a value is followed, and over how many characters. */
const [MOST_HOPS, LOOK_BACK] = [3, 4000]

const withoutStrings = (code: string) => code.replace(STRING, '""')
const variablesIn = (code: string) =>
  withoutStrings(code).match(/(?<![\w.])(?!(?:nil|true|false|try|await|as)\b)[a-z_$]\w*\b(?!:)/g) ?? []

/** The expression, and the lines of its function that bind the variables in it, nearest first. */
function originsOf(value: string, use: SgNode, ancestors: readonly SgNode[], text: string): string[] {
  const scope = ancestors.findLast((around) => isKind(around, 'function_body', 'computed_property'))
  const { from } = spanOf(use)
  const lines = text
    .slice(Math.max(from - LOOK_BACK, scope ? spanOf(scope).from : 0), from)
    .split('\n')
    .slice(0, -1)
  const origins = [value]
  for (let hop = 0, last = [value]; hop < MOST_HOPS; hop++) {
    last = [...new Set(last.flatMap(variablesIn))].flatMap((name) => {
      const binds = new RegExp(
        `^\\s*${name} = |\\b(let|var|for) [\\w(), ]*\\b${name}\\b[^=]*( = | in )|\\{[^{}]*\\b${name}\\b[^{}]* in\\b`,
      )
      return (
        lines
          .findLast((line) => binds.test(line))
          ?.trim()
          .replace(/^(let )?\w+ = /, '') ?? []
      )
    })
    origins.push(...last)
  }
  return origins
}

/** `URL(string: "…")`, or the same through a constant or a type's member. */
function isLiteral([value = '', ...bindings]: readonly string[]): boolean {
  const isWrittenOut = (code: string) =>
    /""|[([]\d|: [A-Z]\w*\./.test(withoutStrings(code)) && variablesIn(code).length === 0
  const [only] = bindings
  return isWrittenOut(value) || (variablesIn(value).length === 1 && only !== undefined && isWrittenOut(only))
}

/**
 * Outside data makes a blocker, and an operation that is known to fail a suggestion. Any other `!` in a whole file is
 * nearly always an invariant that its author knows, so it is raised only in a paste, which hides where values come from.
 */
function weigh(place: SgNode, value: string, subject: Subject, canFail: boolean): Hit[] {
  // A callback that is given no result is given an error.
  if (/^err(or)?$/.test(value) && isKind(place.parent(), 'control_transfer_statement')) return []
  // Once, as it takes time quadratic in the depth.
  const ancestors = place.ancestors()
  const origins = originsOf(value, place, ancestors, subject.text)
  const isInSight = origins.some((code) => OUTSIDE.test(code))
  const isOutside = isInSight || origins.some((code) => STORED.test(code))
  if (!isOutside && !canFail && subject.whole) return []
  if (origins.some((code) => BUILT_IN.test(code)) || (!isOutside && isLiteral(origins))) return []
  if (!reachesUsers(place, ancestors, subject) || isGuarded(place, ancestors, value)) return []
  return [{ ...hitAt(place), advice: isOutside ? { tier: 'BLOCKER', needsContext: !isInSight } : {} }]
}

/** The grammar reads `a + b.c()!` as `(a + b.c())!`. */
function operandOf(expression: SgNode | null): string {
  let first = expression
  while (isKind(first, 'call_expression', 'navigation_expression', 'postfix_expression'))
    first = first?.child(0) ?? null
  const isOperation = /^(additive|multiplicative|comparison|equality|conjunction|disjunction|nil_coalescing)_/.test(
    String(first?.kind()),
  )
  const right = isOperation ? first?.children().at(-1) : undefined
  const skipped = expression && right ? spanOf(right).from - spanOf(expression).from : 0
  return textOf(expression).slice(skipped).replace(/^!/, '')
}

function forceUnwraps(root: SgNode, subject: Subject): Hit[] {
  return allOf(root, 'postfix_expression').flatMap((unwrap) => {
    const bang = childOf(unwrap, 'bang')
    if (!bang || textOf(bang) === '') return []
    // After a syntax that the grammar lacks, it can take the `!` of `if !done` for one that follows `if`.
    if (/\s!$/.test(textOf(unwrap))) return []
    const value = operandOf(unwrap.child(0))
    const { start, end } = unwrap.range()
    // `$0.first!` is nearly always of a group, which is never empty.
    const canFail = (ELEMENT.test(value) && !value.startsWith('$0.first')) || CONVERSION.test(value) || value === 'self'
    const place = start.line === end.line && value === textOf(unwrap.child(0)) ? unwrap : bang
    return weigh(place, value, subject, canFail)
  })
}

const forced = (root: SgNode, kind: string) => allOf(root, kind).filter((operator) => operator.text().endsWith('!'))

/** The grammar reads `try! A().b()` as `(try! A()).b()`. */
function triedBy(operator: SgNode): string {
  let whole = operator.parent()
  while (isKind(whole?.parent(), 'call_expression', 'navigation_expression')) whole = whole?.parent() ?? null
  return textOf(whole).replace(/^try!\s*/, '')
}

/** Disks fill up, stores fail to migrate and networks drop, whatever the arguments. */
const INPUT_OUTPUT =
  /\bawait\b|\b((load|read|write|save|fetch|parse|send|execute)([A-Z]\w*)?|(remove|move|copy)Item|contentsOfDirectory)\(|\b(Realm|ModelContainer|AVAudioPlayer)\(/

export const IOS_FORCED_RULES: readonly Rule[] = [
  {
    id: 'force-unwrap',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Force unwrap crashes when the value is nil',
    why: '`!` on nil stops the app at once, and nothing can catch it.',
    how: 'Unwrap with `guard let` or `if let` and handle nil, or give a default with `??`.',
    find: forceUnwraps,
  },
  {
    id: 'force-try',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: '`try!` crashes when the call throws',
    why: 'Any error, such as bad data or a missing file, stops the app instead of being handled.',
    how: 'Use `try` and pass the error on, or catch it with `do`/`catch`.',
    find: (root, subject) =>
      forced(root, 'try_operator').flatMap((operator) => {
        const call = triedBy(operator)
        return weigh(operator, call, subject, INPUT_OUTPUT.test(call))
      }),
  },
  {
    id: 'force-cast',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Forced cast crashes when the value has another type',
    why: '`as!` stops the app if the value is not of the type named.',
    how: 'Cast with `as?` in a `guard let`, and handle the other case.',
    find: (root, subject) =>
      forced(root, 'as_operator').flatMap((operator) => {
        const value = operandOf(operator.prev())
        // A dictionary of `Any` promises neither the key nor the type.
        return weigh(operator, value, subject, /\["[^"]*"\]!?$/.test(value))
      }),
  },
]
