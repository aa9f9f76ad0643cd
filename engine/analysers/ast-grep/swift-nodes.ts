import type { SgNode } from '@ast-grep/napi'
import { allOf, childOf, isKind, textOf } from './nodes'

/** The attributes and modifiers before a declaration, as written. */
export const modifiersOf = (declaration: SgNode): string => textOf(childOf(declaration, 'modifiers'))

export const nameOf = (declaration: SgNode): string =>
  textOf(childOf(declaration, 'type_identifier', 'pattern', 'simple_identifier', 'user_type'))

/** The grammar calls structs, enums, actors and extensions `class_declaration` too. */
export const isClass = (declaration: SgNode | undefined): boolean => childOf(declaration, 'class') !== undefined

export const classesIn = (root: SgNode): SgNode[] => allOf(root, 'class_declaration').filter(isClass)

export const inheritedBy = (declaration: SgNode): string[] =>
  declaration
    .children()
    .filter((child) => isKind(child, 'inheritance_specifier'))
    .map(textOf)

export const membersOf = (declaration: SgNode, kind: string): SgNode[] =>
  childOf(declaration, 'class_body')
    ?.children()
    .filter((member) => isKind(member, kind)) ?? []

export const isStoredVar = (property: SgNode): boolean =>
  textOf(childOf(property, 'value_binding_pattern')) === 'var' && !childOf(property, 'computed_property')

/** The `c` of `a.b.c(…)` or of `c(…)`. */
export function calledName(call: SgNode): SgNode | undefined {
  const callee = call.child(0) ?? undefined
  return isKind(callee, 'simple_identifier')
    ? callee
    : childOf(childOf(callee, 'navigation_suffix'), 'simple_identifier')
}
