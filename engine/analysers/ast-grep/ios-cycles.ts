import type { SgNode } from '@ast-grep/napi'
import { allOf, childOf, enclosing, hitAt, isKind, textOf } from './nodes'
import type { Rule } from './rule'
import { calledName, classesIn, inheritedBy, isClass, isStoredVar, membersOf, modifiersOf, nameOf } from './swift-nodes'

const SINGLETON = /\bstatic (let|var) (shared|main|default)\b/
/** These keep their closure until they are cancelled. */
const KEEPS_CLOSURE =
  /^(sink|scheduledTimer|Timer|addObserver|addPeriodicTimeObserver|addBoundaryTimeObserver|observe|setEventHandler|addSnapshotListener)$/

/** It breaks the cycle itself, if that is ever called. In `deinit` it never is. */
const CANCELS = /\.(cancel|invalidate)\(\)|([cC]ancellables|[sS]ubscriptions|[bB]ag)(\.removeAll\(\)| = \[\])/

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
  // Not the `self` of `Reply.self` or `\.self`.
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

export const IOS_CYCLE_RULES: readonly Rule[] = [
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
]
