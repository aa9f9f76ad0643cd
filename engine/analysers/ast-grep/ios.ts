import type { SgNode } from '@ast-grep/napi'
import { allOf, childOf, enclosing, hitAt, isKind, spanOf, textOf } from './nodes'
import type { Hit, Rule } from './rule'
import { calledName, inheritedBy, isClass, isStoredVar, membersOf, modifiersOf, nameOf } from './swift-nodes'

const SYNCHRONISES = /lock\b|Lock|Mutex|mutex|[qQ]ueue|[sS]emaphore|Atomic|objc_sync_enter/
const SINGLETON = /\bstatic (let|var) (shared|main|default)\b/
const HOPS_TO_MAIN = /MainActor|DispatchQueue\.main|(RunLoop|OperationQueue)\.main/
/** These keep their closure until they are cancelled. */
const KEEPS_CLOSURE =
  /^(sink|scheduledTimer|Timer|addObserver|addPeriodicTimeObserver|addBoundaryTimeObserver|observe|setEventHandler|addSnapshotListener)$/

/** It breaks the cycle itself, if that is ever called. In `deinit` it never is. */
const CANCELS = /\.(cancel|invalidate)\(\)|([cC]ancellables|[sS]ubscriptions|[bB]ag)(\.removeAll\(\)| = \[\])/

const classesIn = (root: SgNode) => allOf(root, 'class_declaration').filter(isClass)

/** From its attributes to its opening brace. */
const hitAtHeading = (type: SgNode): Hit => ({
  span: { from: spanOf(type).from, to: spanOf(childOf(type, 'class_body') ?? type).from + 1 },
})

const extensionsOf = (type: SgNode, root: SgNode) =>
  allOf(root, 'class_declaration').filter((other) => childOf(other, 'extension') && nameOf(other) === nameOf(type))

function isInClass(node: SgNode, root: SgNode): boolean {
  const type = enclosing(node, 'class_declaration')
  // The app's delegate and a singleton are never freed anyway.
  if (!type || nameOf(type) === 'AppDelegate' || SINGLETON.test(type.text())) return false
  if (!childOf(type, 'extension')) return isClass(type) || childOf(type, 'actor') !== undefined
  return (
    /(Controller|ViewModel|Manager)$/.test(nameOf(type)) ||
    classesIn(root).some((other) => nameOf(other) === nameOf(type))
  )
}

/** `[weak self]` on an inner closure still makes the outer one hold `self`. */
function holdsSelf(closure: SgNode): boolean {
  if (/\b(weak|unowned)\b[^,]*\bself\b/.test(textOf(childOf(closure, 'capture_list')))) return false
  // Not the `self` of `Reply.self` or `\\.self`.
  const isSelf = (node: SgNode) =>
    node.text() === 'self' && !isKind(node.parent(), 'navigation_suffix') && textOf(node.prev()) !== '.'
  return allOf(closure, 'self_expression', 'simple_identifier').some(isSelf)
}

function closuresOf(call: SgNode): SgNode[] {
  const suffix = childOf(call, 'call_suffix')
  const labelled =
    childOf(suffix, 'value_arguments')
      ?.children()
      .flatMap((passed) => passed.children()) ?? []
  return [...labelled, ...(suffix?.children() ?? [])].filter((node) => isKind(node, 'lambda_literal'))
}

/** A subscription that nothing stores is cancelled at once, and lets go of its closure. */
function isDroppedSubscription(call: SgNode): boolean {
  const holder = call.ancestors().find((around) => !isKind(around, 'await_expression', 'try_expression'))
  const isReturned =
    isKind(holder?.parent(), 'function_body', 'computed_property') &&
    /Cancellable/.test(textOf(holder?.parent()?.parent()))
  return textOf(calledName(call)) === 'sink' && isKind(holder, 'statements') && !isReturned
}

function keptClosures(root: SgNode): SgNode[] {
  const passed = allOf(root, 'call_expression')
    .filter((call) => KEEPS_CLOSURE.test(textOf(calledName(call))))
    .filter((call) => !/repeats:\s*false/.test(textOf(childOf(childOf(call, 'call_suffix'), 'value_arguments'))))
    .filter((call) => !isDroppedSubscription(call))
    .map(closuresOf)
    // A subscriber that handles the completion too expects one, as of a request, and lets go of its closures then.
    .filter((closures) => closures.length === 1)
    .flat()
  const stored = allOf(root, 'assignment').flatMap((assignment) => {
    const closure = childOf(assignment, 'lambda_literal')
    const owner = textOf(assignment.child(0))
      .replace(/^self\./, '')
      .split(/[.?!]/)[0]
    const type = closure && enclosing(assignment, 'class_declaration')
    return closure && type && membersOf(type, 'property_declaration').some((property) => nameOf(property) === owner)
      ? closure
      : []
  })
  // An outer `[weak self]` makes `self` a weak variable in the closures inside it.
  const underWeakSelf = (closure: SgNode) =>
    closure
      .ancestors()
      .some((outer) => isKind(outer, 'lambda_literal') && /weak self/.test(textOf(childOf(outer, 'capture_list'))))
  return [...passed, ...stored].filter(
    (closure) => holdsSelf(closure) && isInClass(closure, root) && !underWeakSelf(closure),
  )
}

/** Screens and their models come and go. A service, player or monitor mostly lives as long as the app does. */
function comesAndGoes(closure: SgNode): boolean {
  const type = enclosing(closure, 'class_declaration')
  const kinds = type ? [nameOf(type), ...inheritedBy(type)] : []
  return (
    kinds.some((kind) => /((View|Window)Controller|VC|ViewModel|Cell|View|^ObservableObject)$/.test(kind)) &&
    !/(Service|Manager)$/.test(kinds[0] ?? '') &&
    !CANCELS.test(textOf(type).replace(/\bdeinit\s*\{[^}]*/, ''))
  )
}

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

function isStrongDelegate(property: SgNode): boolean {
  const type = textOf(childOf(property, 'type_annotation'))
  return (
    // A data source, or one with a longer name, is mostly a helper that the class makes and must keep alive.
    nameOf(property) === 'delegate' &&
    isStoredVar(property) &&
    /(Delegate|Protocol)\)?[?!]$/.test(type) &&
    !childOf(property, 'call_expression') &&
    !/\b(weak|unowned|static)\b|@\w*(Adaptor|Environment)/.test(modifiersOf(property))
  )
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
    id: 'strong-self',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Long-lived closure captures `self` strongly (retain cycle)',
    why: 'The closure is kept until it is cancelled and keeps `self` alive, so the object is never freed and its work goes on.',
    how: 'Capture `[weak self]`.',
    find: (root) =>
      keptClosures(root).map((closure) => ({ ...hitAt(closure), advice: { needsContext: !comesAndGoes(closure) } })),
  },
  {
    id: 'strong-delegate',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Delegate is held strongly (retain cycle)',
    why: 'A delegate usually owns the object that calls it, so each keeps the other alive.',
    how: 'Declare it `weak var`, with a protocol that inherits `AnyObject`.',
    find: (root) =>
      classesIn(root).flatMap((type) => {
        // A view's delegate is the controller that holds it. Of any other class, the owner is out of sight.
        const advice = { needsContext: !inheritedBy(type).some((name) => /(Cell|View)$/.test(name)) }
        return membersOf(type, 'property_declaration')
          .filter(isStrongDelegate)
          .map((property) => ({ ...hitAt(property), advice }))
      }),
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
