import type { SgNode } from '@ast-grep/napi'
import { NIT } from '../rule'
import {
  allOf,
  argumentsOf,
  calleeName,
  childOf,
  enclosing,
  fieldOf,
  hitAt,
  isKind,
  isSame,
  partsOf,
  receiverOf,
  textOf,
} from './nodes'
import { callsTo } from './python-calls'
import type { Rule } from './rule'

const OPENS_CONNECTION =
  /^((sqlite3|psycopg2?|pymysql|MySQLdb|mysql\.connector|pyodbc)\.connect|socket\.(socket|create_connection))$/

const functionAround = (node: SgNode) => enclosing(node, 'function_definition')

/** Only methods are called on it: it is not closed, returned, stored or handed to anything that might close it. */
function staysOpen(call: SgNode): boolean {
  const scope = functionAround(call)
  const variable = isKind(call.parent(), 'assignment') ? fieldOf(call.parent(), 'left') : undefined
  if (!scope || !variable || !isKind(variable, 'identifier')) return false
  return allOf(scope, 'identifier')
    .filter((use) => use.text() === variable.text() && !isSame(variable, use))
    .every((use) => isKind(use.parent(), 'attribute') && textOf(fieldOf(use.parent(), 'attribute')) !== 'close')
}

/** Released in the same function, but not in a `finally`, with code between the two that can raise. */
function canStayLocked(acquire: SgNode): boolean {
  const scope = functionAround(acquire)
  if (!scope || !/lock|mutex|sem/i.test(textOf(receiverOf(acquire)))) return false
  const releases = callsTo(scope, 'release').filter((call) => textOf(receiverOf(call)) === textOf(receiverOf(acquire)))
  const last = releases.at(-1)
  if (!last || releases.some((call) => enclosing(call, 'finally_clause', 'except_clause'))) return false
  return allOf(scope, 'call', 'subscript', 'raise_statement', 'return_statement').some((node) => {
    const { index } = node.range().start
    return index >= acquire.range().end.index && index < last.range().start.index
  })
}

function unawaitedCalls(root: SgNode): SgNode[] {
  const functions = allOf(root, 'function_definition')
  const callsCoroutine = (call: SgNode) => {
    const receiver = receiverOf(call)
    if (receiver && receiver.text() !== 'self') return false
    const owner = receiver && enclosing(call, 'class_definition')
    const candidates = functions.filter(
      (definition) =>
        textOf(fieldOf(definition, 'name')) === calleeName(call) &&
        enclosing(definition, 'class_definition')?.id() === owner?.id(),
    )
    // A decorator may turn a coroutine into a plain function.
    return (
      candidates.length > 0 &&
      candidates.every((f) => childOf(f, 'async') && !isKind(f.parent(), 'decorated_definition'))
    )
  }
  return allOf(root, 'call').filter(
    (call) =>
      isKind(call.parent(), 'expression_statement') &&
      (textOf(fieldOf(call, 'function')) === 'asyncio.sleep' || callsCoroutine(call)),
  )
}

/** `for i in range(len(xs) + 1)` or `range(len(xs))`, whose body reads one past the end with nothing to stop it. */
function readsPastEnd(loop: SgNode): boolean {
  const range = fieldOf(loop, 'right')
  const body = fieldOf(loop, 'body')
  if (!range || !body || !isKind(range, 'call') || calleeName(range) !== 'range') return false
  const bounds = argumentsOf(range)
  const [, list, plusOne] = /^len\(([\w.]+)\)(\+1)?$/.exec(textOf(bounds.at(-1)).replace(/\s/g, '')) ?? []
  if (!list || bounds.length > 2) return false
  const guards = ['if_statement', 'conditional_expression', 'try_statement', 'boolean_operator', 'while_statement']
  if (
    allOf(body, ...guards).length > 0 ||
    callsTo(body, 'append', 'insert', 'extend').some((c) => textOf(receiverOf(c)) === list)
  )
    return false
  const pastEnd = `${list}[${textOf(fieldOf(loop, 'left'))}${plusOne ? '' : '+1'}]`
  return partsOf(body).some((line) =>
    allOf(line, 'subscript').some((read) => read.text().replace(/\s/g, '') === pastEnd),
  )
}

/** What Ruff's rules leave out. */
export const PYTHON_RULES: readonly Rule[] = [
  {
    id: 'unclosed-connection',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Connection is opened and never closed',
    why: 'It stays open until the garbage collector gets to it, and holds a descriptor and any locks until then.',
    how: 'Open it in `with contextlib.closing(…)`, or close it in a `finally`.',
    find: (root) =>
      allOf(root, 'call')
        .filter((call) => OPENS_CONNECTION.test(textOf(fieldOf(call, 'function'))) && staysOpen(call))
        // SQLite holds no server's resources, and CPython closes it when the function ends.
        .map((call) => ({ ...hitAt(call), advice: call.text().startsWith('sqlite3') ? NIT : {} })),
  },
  {
    id: 'lock-not-released',
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Lock stays held if the code under it raises or returns',
    why: 'The release is not in a `finally`, so one exception leaves every later caller waiting for ever.',
    how: 'Hold the lock in a `with` block.',
    find: (root) => callsTo(root, 'acquire').filter(canStayLocked).map(hitAt),
  },
  {
    id: 'missing-await',
    tier: 'BLOCKER',
    certain: true,
    title: 'Coroutine is called but never awaited',
    why: 'Calling an async function only creates a coroutine. This one is thrown away, so its body never runs.',
    how: 'Await the call, or keep the task that `asyncio.create_task` makes of it. Outside async code, use `asyncio.run`.',
    find: (root) => unawaitedCalls(root).map(hitAt),
  },
  {
    id: 'range-past-end',
    tier: 'BLOCKER',
    certain: false,
    title: 'Loop runs one index past the end',
    why: 'The last round indexes the sequence at its length, which raises IndexError.',
    how: 'End the range one sooner, or loop over the items themselves.',
    find: (root) =>
      allOf(root, 'for_statement')
        .filter(readsPastEnd)
        .map((loop) => hitAt(fieldOf(loop, 'right') ?? loop)),
  },
]
