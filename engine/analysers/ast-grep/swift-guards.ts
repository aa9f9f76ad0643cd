import type { SgNode } from '@ast-grep/napi'
import { escapeRegExp } from 'es-toolkit'
import { childOf, isKind, spanOf } from './nodes'

/** An element that is nil only if the collection is empty or lacks it. */
export const ELEMENT = /\.(first|last|min|max|randomElement|popLast|firstIndex|lastIndex)(\(.*\)|\s*\{.*\})?$/s

interface Checks {
  /** Patterns for a condition that says that the value is there, or that it is not. */
  readonly present: string
  readonly absent: string
  /** And for a statement that puts it there. */
  readonly filled: string
}

const named = (code: string) =>
  `(?<![\\w.])(self\\.)?${escapeRegExp(code.replace(/^self\./, '')).replaceAll('!', '[!?]')}`

function checksOf(value: string): Checks {
  const [it, all] = [named(value), named(value.replace(ELEMENT, ''))]
  return {
    present: `(${it} != nil|let \\w+ = ${it}(?![\\w.])|${it} is |${it}\\?\\.count\\)? \\?\\? 0\\)? > |!${all}\\.isEmpty|${all}\\.(contains\\(|count (> |[>=]= (?!0))))`,
    absent: `(${it} == nil|(?<!!)${all}\\.(isEmpty|count (== 0|<)))`,
    filled: `(${it} = (?!nil|try\\?)|${all}\\.(append|insert)\\()`,
  }
}

const has = (text: string, pattern: string) => new RegExp(pattern).test(text)

/** The text of `around` that comes before `inner`. */
const leading = (around: SgNode, inner: SgNode) => around.text().slice(0, spanOf(inner).from - spanOf(around).from)

function isInCheckedBranch(use: SgNode, branching: SgNode, { present, absent }: Checks): boolean {
  const [body, otherwise] = [childOf(branching, '{'), childOf(branching, 'else')]
  if (!body || spanOf(use).from < spanOf(body).from) return false
  const condition = leading(branching, body)
  return otherwise && spanOf(otherwise).from < spanOf(use).from
    ? has(condition, absent) && !condition.includes('&&')
    : has(condition, present) && !condition.includes('||')
}

function ensures(statement: SgNode, { present, absent, filled }: Checks): boolean {
  const code = statement.text()
  if (/^(guard\b|assert\(|precondition\()/.test(code)) return has(code, present)
  if (!isKind(statement, 'if_statement')) return has(code, `^${filled}`)
  return has(code, `^[^{]*${absent}[^]*(\\b(return|throw|continue|break|fatalError)\\b|${filled})`)
}

/** Whether the code before `use` has made sure of `value`. By the text: the grammar gets precedence wrong. */
export function isGuarded(use: SgNode, ancestors: readonly SgNode[], value: string): boolean {
  const checks = checksOf(value)
  // `x != nil && x!`, `x != nil ? x! : y`, `x == nil || x!`, `x == nil ? y : x!`
  const inline = `${checks.present}[^{}|]*?(&&|,|\\s\\?\\s(?![^]*\\s:\\s))[^{}|]*$|${checks.absent}\\s*(\\|\\||\\?[^{}]*\\s:\\s)[^{}]*$`
  return [use, ...ancestors].some((around, depth) => {
    if (isKind(around, 'if_statement', 'while_statement') && isInCheckedBranch(use, around, checks)) return true
    if (!isKind(ancestors[depth], 'statements', 'source_file', 'class_body')) return false
    return has(leading(around, use), inline) || around.prevAll().some((earlier) => ensures(earlier, checks))
  })
}
