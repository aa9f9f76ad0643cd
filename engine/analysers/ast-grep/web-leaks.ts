import type { SgNode } from '@ast-grep/napi'
import {
  allOf,
  argumentsOf,
  calleeName,
  enclosing,
  fieldOf,
  hitAt,
  isKind,
  isSame,
  partsOf,
  receiverOf,
  textOf,
} from './nodes'
import type { Hit, Rule } from './rule'

const FUNCTIONS = ['arrow_function', 'function_expression', 'function_declaration', 'method_definition']

const callsIn = (scope: SgNode) => allOf(scope, 'call_expression', 'new_expression')

function functionsNamed(name: string, root: SgNode): SgNode[] {
  return allOf(root, 'function_declaration', 'variable_declarator', 'method_definition', 'public_field_definition')
    .filter((node) => textOf(fieldOf(node, 'name')) === name)
    .flatMap((node) => (isKind(node, ...FUNCTIONS) ? node : (allOf(node, ...FUNCTIONS)[0] ?? [])))
}

/** The calls that `start` makes, followed through the functions that this file names. */
function reachableCalls(start: readonly SgNode[], root: SgNode): SgNode[] {
  const followed = new Set<string>()
  const calls = start.flatMap(callsIn)
  for (const call of calls) {
    const name = calleeName(call)
    if (followed.has(name)) continue
    followed.add(name)
    calls.push(...functionsNamed(name, root).flatMap(callsIn))
  }
  return calls
}

interface Effect {
  readonly setUp: SgNode
  /** What it does when it is undone. Null when that is code from elsewhere, which may undo anything. */
  readonly cleanUp: readonly SgNode[] | null
}

/** The platform's own calls. A helper of the same name takes the target first, and returns its own clean-up. */
function returnsNoCleanUp(call: SgNode): boolean {
  const name = isKind(call, 'call_expression') ? calleeName(call) : ''
  if (name !== 'addEventListener') return name === 'setInterval'
  return receiverOf(call) !== undefined || isKind(argumentsOf(call)[0], 'string')
}

function hookEffect(setUp: SgNode, root: SgNode): Effect {
  const body = fieldOf(setUp, 'body')
  const returned = isKind(body, 'statement_block')
    ? allOf(setUp, 'return_statement')
        .filter((statement) => isSame(enclosing(statement, ...FUNCTIONS), setUp))
        .flatMap(partsOf)
    : [body].flatMap((value) => value ?? [])
  const functions = returned
    .filter((value) => value.text() !== 'undefined' && !returnsNoCleanUp(value))
    .map((value) => (isKind(value, ...FUNCTIONS) ? [value] : functionsNamed(value.text(), root)))
  const calls = reachableCalls(functions.flat(), root)
  // `return () => stop?.()` runs whichever function the effect has put there by then.
  const assigned = allOf(setUp, 'assignment_expression').map((assignment) => textOf(fieldOf(assignment, 'left')))
  const isUnknown =
    functions.some((found) => found.length === 0) ||
    calls.some((call) => assigned.includes(textOf(fieldOf(call, 'function'))))
  return { setUp, cleanUp: isUnknown ? null : calls }
}

function effectsIn(root: SgNode): Effect[] {
  const hooks = callsIn(root)
    .filter((call) => /^use(Layout|Insertion|IsomorphicLayout)?Effect$/.test(calleeName(call)))
    .flatMap((call) => argumentsOf(call).slice(0, 1))
    .filter((setUp) => isKind(setUp, ...FUNCTIONS))
    .map((setUp) => hookEffect(setUp, root))
  const mounts = functionsNamed('componentDidMount', root).map((setUp) => ({
    setUp,
    cleanUp: reachableCalls(functionsNamed('componentWillUnmount', setUp.parent() ?? root), root),
  }))
  return [...hooks, ...mounts]
}

/** Finds the calls in an effect that `starts` names and that nothing in its clean-up `undoes`. */
const leaks =
  (
    starts: (call: SgNode, effect: SgNode) => boolean,
    undoes: (call: SgNode, start: SgNode) => boolean,
    adviceOn?: (start: SgNode) => Hit['advice'],
  ): Rule['find'] =>
  (root) =>
    effectsIn(root)
      .flatMap(({ setUp, cleanUp }) =>
        cleanUp
          ? callsIn(setUp).filter((start) => starts(start, setUp) && !cleanUp.some((call) => undoes(call, start)))
          : [],
      )
      .map((start) => ({ ...hitAt(start), advice: adviceOn?.(start) }))

/** A listener on something that the effect itself made goes away with that thing. */
function addsLastingListener(call: SgNode, effect: SgNode): boolean {
  if (calleeName(call) !== 'addEventListener' || /\bonce:\s*true/.test(textOf(argumentsOf(call)[2]))) return false
  const target = textOf(receiverOf(call))
  return !allOf(effect, 'variable_declarator').some(
    (made) =>
      textOf(fieldOf(made, 'name')) === target && /^new |\bcreateElement\(/.test(textOf(fieldOf(made, 'value'))),
  )
}

function removesListener(call: SgNode, add: SgNode): boolean {
  const [event, , options] = argumentsOf(add)
  if (calleeName(call) === 'abort') return options !== undefined && !isKind(options, 'true', 'false')
  // React Native returns a subscription.
  if (calleeName(call) === 'remove') return textOf(receiverOf(call)) === textOf(fieldOf(add.parent(), 'name') ?? add)
  if (calleeName(call) !== 'removeEventListener') return false
  const removed = argumentsOf(call)[0]
  const bothLiteral = isKind(event, 'string') && isKind(removed, 'string')
  return !bothLiteral || textOf(event).slice(1, -1) === textOf(removed).slice(1, -1)
}

const SUBSCRIBING_CLASS =
  /^(WebSocket|EventSource|BroadcastChannel|(Resize|Mutation|Intersection|Performance)Observer)$/

function opensSubscription(call: SgNode): boolean {
  const name = calleeName(call)
  if (isKind(call, 'new_expression')) return SUBSCRIBING_CLASS.test(name)
  return (
    ['subscribe', 'onSnapshot', 'onAuthStateChanged', 'watchPosition', 'addListener'].includes(name) ||
    (name === 'on' && /socket|emitter|bus\b/i.test(textOf(receiverOf(call))))
  )
}

const isFreshFunction = (node: SgNode | undefined) =>
  node !== undefined && (isKind(node, ...FUNCTIONS) || (isKind(node, 'call_expression') && calleeName(node) === 'bind'))

export const WEB_LEAK_RULES: readonly Rule[] = [
  {
    id: 'listener-leak',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Event listener is added and never removed',
    why: 'Each run of the effect adds another listener, and they all keep firing, with old state, after the component is gone.',
    how: 'Return a clean-up that calls `removeEventListener` with the same function, or that aborts its signal.',
    // A listener on one of the component's own elements goes away with it.
    find: leaks(addsLastingListener, removesListener, (add) => ({
      needsContext: !/^(window|document(\.body)?|)$/.test(textOf(receiverOf(add))),
    })),
  },
  {
    id: 'interval-leak',
    tier: 'SUGGESTION',
    certain: false,
    title: 'Interval is started and never cleared',
    why: 'Each run of the effect starts another timer, and they all keep running after the component is gone.',
    how: 'Keep the id, and return a clean-up that passes it to `clearInterval`.',
    find: leaks(
      // A poll that ends itself may be meant to outlive the component.
      (call) => calleeName(call) === 'setInterval' && !/\bclearInterval\(/.test(call.text()),
      (call) =>
        /^clear(Interval|Timeout)$/.test(calleeName(call)) ||
        argumentsOf(call).some((passed) => passed.text() === 'clearInterval'),
    ),
  },
  {
    id: 'subscription-leak',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Subscription is opened and never closed',
    why: 'The effect has no clean-up, so each run adds a subscription that outlives the component.',
    how: 'Return a clean-up that closes, disconnects or unsubscribes it.',
    // The way to stop has many names, so any clean-up is given the benefit of the doubt.
    find: leaks(opensSubscription, () => true),
  },
  {
    id: 'listener-not-removable',
    tier: 'SUGGESTION',
    certain: true,
    title: '`removeEventListener` is given a new function, so it removes nothing',
    why: 'Listeners are matched by identity. An inline or newly bound function was never added, so the real one stays.',
    how: 'Keep the listener in a variable, and pass that same value to both calls.',
    find: (root) =>
      allOf(root, 'call_expression')
        .filter((call) => calleeName(call) === 'removeEventListener' && isFreshFunction(argumentsOf(call)[1]))
        .map(hitAt),
  },
]
