import type { SgNode } from '@ast-grep/napi'
import type { Subject } from '../analysis'
import { NIT } from '../rule'
import { DEPRECATIONS, IOS_26_NAMES } from './ios-api-names'
import { allOf, childOf, enclosing, hitAt, isKind, spanOf, textOf } from './nodes'
import type { Hit, Rule } from './rule'
import { runsOnIos } from './swift-builds'
import { modifiersOf, nameOf } from './swift-nodes'

/** Enough to hold a call's arguments. */
const LOOK_AHEAD = 300

/** From 26 on Apple's systems share their numbers, and code that checks only for another is built only for it. */
const iosVersionIn = (text: string) =>
  Number((/\biOS(?:\s+|,\s*introduced:\s*)(\d+)/.exec(text) ?? /\b\w+OS\s+(2[6-9])\b/.exec(text))?.[1] ?? 0)

/** The names that the file uses and does not declare. */
function borrowedNames(root: SgNode): SgNode[] {
  const declared = new Set(
    allOf(
      root,
      'class_declaration',
      'protocol_declaration',
      'typealias_declaration',
      'function_declaration',
      'property_declaration',
      'parameter',
    )
      .filter((declaration) => !childOf(declaration, 'extension') && !/\boverride\b/.test(modifiersOf(declaration)))
      // A variable named `cornerRadius` does not hide the modifier of that name.
      .filter(
        (declaration) =>
          !isKind(declaration, 'property_declaration', 'parameter') || IOS_26_NAMES.has(nameOf(declaration)),
      )
      .map(nameOf),
  )
  return allOf(root, 'simple_identifier', 'type_identifier').filter(
    (name) => !declared.has(name.text()) && !isKind(name.parent(), 'value_argument_label'),
  )
}

const conditionsOf = (statement: SgNode) =>
  statement.children().filter((child) => isKind(child, 'availability_condition'))

const isNegated = (condition: SgNode) => condition.text().startsWith('#unavailable')

function isInElse(node: SgNode, statement: SgNode): boolean {
  const otherwise = childOf(statement, 'else')
  return otherwise !== undefined && spanOf(otherwise).from < spanOf(node).from
}

/** The oldest iOS that the checks around `node` let it run on; 0 when there are none. */
function guaranteedVersion(node: SgNode): number {
  const checks = node.ancestors().flatMap((around) => {
    if (isKind(around, 'if_statement')) {
      return conditionsOf(around)
        .filter((check) => isNegated(check) === isInElse(node, around))
        .map(textOf)
    }
    if (!isKind(around, 'statements', 'source_file')) return modifiersOf(around)
    return around
      .children()
      .filter((statement) => isKind(statement, 'guard_statement') && spanOf(statement).to <= spanOf(node).from)
      .flatMap(conditionsOf)
      .filter((check) => !isNegated(check))
      .map(textOf)
  })
  return Math.max(0, ...checks.map(iosVersionIn))
}

/** The branch for older systems has no choice but the older API. */
const isFallback = (node: SgNode) =>
  node
    .ancestors()
    .some(
      (around) =>
        isKind(around, 'if_statement') &&
        conditionsOf(around).some((check) => isNegated(check) !== isInElse(node, around)),
    )

/** The oldest iOS that can run `node`; undefined if the deployment target is not known. */
const oldestIos = (node: SgNode, { targets }: Subject) =>
  targets?.iOS ? Math.max(Number.parseInt(targets.iOS, 10), guaranteedVersion(node)) : undefined

/** Which of a project's targets builds a file is not known, so it may be the newest. 0 outside a project. */
const newestTarget = ({ targets }: Subject) => Number.parseInt(targets?.newestIOS ?? targets?.iOS ?? '0', 10)

const isInDeprecated = (node: SgNode) =>
  node.ancestors().some((around) => /@available\([^)]*\b(deprecated|obsoleted)\b/.test(modifiersOf(around)))

function deprecatedUses(root: SgNode, subject: Subject): Hit[] {
  const text = root.text()
  const start = spanOf(root).from
  return borrowedNames(root).flatMap((name) => {
    const word = name.text()
    const entry = DEPRECATIONS.find((deprecation) => deprecation.name === word)
    if (!entry || (entry.renamed && subject.whole)) return []
    const { from, to } = spanOf(name)
    if (Boolean(entry.member) !== (text[from - start - 1] === '.')) return []
    // A link's own arguments, and not those of what follows it.
    const after =
      word === 'NavigationLink'
        ? textOf(childOf(name.next(), 'value_arguments'))
        : text.slice(to - start, to - start + LOOK_AHEAD)
    if (entry.followedBy?.test(after) === false || isFallback(name) || isInDeprecated(name)) return []
    if (!runsOnIos(name, subject) || (oldestIos(name, subject) ?? entry.from) < entry.from) return []
    const advice = {
      title: `\`${word}\` is deprecated${entry.followedBy && !entry.member ? ' in this form' : ''}`,
      how: `Use ${entry.use} (iOS ${entry.from} and later).`,
    }
    // Any type may have a member of the same name.
    if (entry.member) return { span: { from, to }, advice: { ...advice, ...NIT, certain: false } }
    return { span: { from, to }, advice }
  })
}

const isGlassButtonStyle = (name: SgNode) =>
  name.text() === 'glass' &&
  /^\.glass\b/.test(textOf(name.parent())) &&
  /\.buttonStyle$/.test(textOf(enclosing(name, 'call_suffix')?.prev()))

/** Projects copy new modifiers for older systems, under the same names: `.backport.glassEffect()`. */
const isBackport = (name: SgNode, { text }: Subject) =>
  /backport\w*\s*\.(\w+\(\.)?$/i.test(text.slice(Math.max(0, spanOf(name).from - LOOK_AHEAD), spanOf(name).from))

export const IOS_API_RULES: readonly Rule[] = [
  {
    id: 'deprecated-api',
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'Deprecated API',
    why: 'Apple has replaced it: it gets no new behaviour, and a later SDK may warn about it or drop it.',
    how: 'Use its replacement.',
    find: deprecatedUses,
  },
  {
    id: 'missing-availability',
    tier: 'SUGGESTION',
    certain: false,
    // Another file may declare the name, and then the project builds.
    needsContext: true,
    title: 'iOS 26 API is used without an availability check',
    why: 'It does not exist before iOS 26, so the app does not build for an earlier deployment target.',
    how: 'Put it under `if #available(iOS 26, *)` with a fallback, or mark the declaration `@available(iOS 26, *)`.',
    find: (root, subject) =>
      borrowedNames(root)
        .filter(
          (name) =>
            (IOS_26_NAMES.has(name.text()) || isGlassButtonStyle(name)) &&
            Math.max(newestTarget(subject), guaranteedVersion(name)) < 26 &&
            runsOnIos(name, subject),
        )
        .filter((name) => !isBackport(name, subject))
        .map((name) => ({
          ...hitAt(name),
          advice: { title: `\`${name.text()}\` needs iOS 26 and has no availability check` },
        })),
  },
]
