import type { SgNode } from '@ast-grep/napi'
import { allOf, argumentsOf, calleeName, fieldOf, isKind, textOf } from './nodes'

export const callsTo = (scope: SgNode, ...names: string[]): SgNode[] =>
  allOf(scope, 'call').filter((call) => names.includes(calleeName(call)))

/** The value passed as `keyword`, or else at `position`. */
export function argument(call: SgNode, keyword: string, position?: number): SgNode | undefined {
  const all = argumentsOf(call)
  const named = all.find((node) => isKind(node, 'keyword_argument') && textOf(fieldOf(node, 'name')) === keyword)
  if (named) return fieldOf(named, 'value')
  return position === undefined ? undefined : all.filter((node) => !isKind(node, 'keyword_argument'))[position]
}

export const isOneOfStrings = (node: SgNode | undefined, ...values: string[]): boolean =>
  isKind(node, 'string') && values.includes(textOf(node).slice(1, -1))
