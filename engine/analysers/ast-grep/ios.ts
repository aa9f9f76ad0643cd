import type { SgNode } from '@ast-grep/napi'
import { allOf, childOf, enclosing, hitAt, isKind, spanOf, textOf } from './nodes'
import type { Hit, Rule } from './rule'
import { calledName, classesIn, inheritedBy, isStoredVar, membersOf, modifiersOf, nameOf } from './swift-nodes'

const SYNCHRONISES = /lock\b|Lock|Mutex|mutex|[qQ]ueue|[sS]emaphore|Atomic|objc_sync_enter/
const HOPS_TO_MAIN = /MainActor|DispatchQueue\.main|(RunLoop|OperationQueue)\.main/
/** From its attributes to its opening brace. */
const hitAtHeading = (type: SgNode): Hit => ({
  span: { from: spanOf(type).from, to: spanOf(childOf(type, 'class_body') ?? type).from + 1 },
})

const extensionsOf = (type: SgNode, root: SgNode) =>
  allOf(root, 'class_declaration').filter((other) => childOf(other, 'extension') && nameOf(other) === nameOf(type))

function changesStateOffMain(type: SgNode, root: SgNode): boolean {
  const macro = /@Observable\b/.test(modifiersOf(type))
  if (/@MainActor\b/.test(modifiersOf(type)) || !(macro || inheritedBy(type).includes('ObservableObject'))) return false
  const state = membersOf(type, 'property_declaration')
    .filter((property) => isStoredVar(property) && !/@(MainActor|ObservationIgnored)\b/.test(modifiersOf(property)))
    .filter((property) => macro || /@Published\b/.test(modifiersOf(property)))
    .map(nameOf)
  const isState = (target: SgNode | null | undefined) =>
    state.includes(/^(?:self\??\.)?(\w+)/.exec(textOf(target))?.[1] ?? '')
  const mutates = (node: SgNode) =>
    (isKind(node, 'assignment') || /^(append|insert|remove\w*|toggle|sort)$/.test(textOf(calledName(node)))) &&
    isState(node.child(0))
  const runsOffMain = (change: SgNode) => {
    for (const around of change.ancestors()) {
      if (isKind(around, 'function_declaration')) return childOf(around, 'async') !== undefined
      if (!isKind(around, 'lambda_literal')) continue
      const call = enclosing(around, 'call_expression')
      const heading = textOf(call?.child(0)) + textOf(childOf(around, 'attribute'))
      if (HOPS_TO_MAIN.test(heading)) return false
      if (/^(Task(\.detached)?$|DispatchQueue\.global)|\.dataTask$/.test(heading)) return true
    }
    return false
  }
  return [type, ...extensionsOf(type, root)]
    .filter((part) => !/@MainActor\b/.test(modifiersOf(part)))
    .flatMap((part) => [...membersOf(part, 'function_declaration'), ...membersOf(part, 'init_declaration')])
    .filter((method) => !/@MainActor\b/.test(modifiersOf(method)))
    .some((method) => allOf(method, 'assignment', 'call_expression').some((node) => mutates(node) && runsOffMain(node)))
}

function ownedObservedObjects(root: SgNode): Hit[] {
  return allOf(root, 'property_declaration').flatMap((property) => {
    const wrapper = childOf(property, 'modifiers')
      ?.children()
      .find((modifier) => modifier.text() === '@ObservedObject')
    const made = childOf(property, 'call_expression')
    // `Store.shared` and `Store.current()` belong to someone else.
    if (!wrapper || !made || !/^([A-Z]\w*|\w*\.init)$/.test(textOf(made.child(0)))) return []
    // The app itself is made only once.
    const owner = enclosing(property, 'class_declaration')
    if (owner && inheritedBy(owner).includes('App')) return []
    return { ...hitAt(property), fix: [{ ...spanOf(wrapper), insert: '@StateObject' }] }
  })
}

function onlyClaimsSendable(type: SgNode, root: SgNode): boolean {
  const parts = [type, ...extensionsOf(type, root)]
  return (
    parts.some((part) => part.children().some((child) => child.text() === '@unchecked')) &&
    !/@MainActor\b/.test(modifiersOf(type)) &&
    // A subclass of `Operation` has to restate the conformance.
    !inheritedBy(type).some((name) => name.endsWith('Operation')) &&
    membersOf(type, 'property_declaration').some((p) => isStoredVar(p) && !/@MainActor\b/.test(modifiersOf(p))) &&
    !parts.some((part) =>
      allOf(part, 'simple_identifier', 'type_identifier').some((name) => SYNCHRONISES.test(name.text())),
    )
  )
}

export const IOS_RULES: readonly Rule[] = [
  {
    id: 'missing-main-actor',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Observable state is changed off the main actor',
    why: 'The class is not `@MainActor`, so its async code can change what views read from a background thread: a data race.',
    how: 'Mark the class `@MainActor`, and make changes from callbacks on the main actor.',
    find: (root) =>
      classesIn(root)
        .filter((type) => changesStateOffMain(type, root))
        // `@Published` must change on the main thread. `@Observable` need not, if no view reads it meanwhile.
        .map((type) => ({ ...hitAtHeading(type), advice: { needsContext: /@Observable\b/.test(modifiersOf(type)) } })),
  },
  {
    id: 'observed-object-owned',
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'View creates its own `@ObservedObject`',
    why: '`@ObservedObject` does not keep the object, so it is made again, and its state lost, whenever the parent redraws.',
    how: 'Declare it `@StateObject`.',
    find: ownedObservedObjects,
  },
  {
    id: 'unchecked-sendable',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: '`@unchecked Sendable` class has unprotected mutable state',
    why: 'The compiler lets it cross threads, but no lock or queue guards its variables, so concurrent use is a data race.',
    how: 'Make it an actor, guard its state with a lock, or make its properties `let`.',
    find: (root) =>
      classesIn(root)
        .filter((type) => onlyClaimsSendable(type, root))
        .map(hitAtHeading),
  },
]
