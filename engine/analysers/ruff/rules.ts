import type { Domain } from '../../../shared/request'
import type { Rule } from '../rule'
import type { PythonSite } from './site'
import {
  weighBareExcept,
  weighBlocking,
  weighEval,
  weighFinallyExit,
  weighFloatDecimal,
  weighLoopClosure,
  weighMutableDefault,
  weighNaiveUtc,
  weighOpenFile,
  weighShell,
  weighSql,
  weighSwallowed,
  weighUnpickling,
  weighUnverified,
} from './weigh'

interface RuffRule extends Rule<PythonSite> {
  /** The only domain in which it applies. */
  readonly domain?: Domain
}

const blocksLoop = (what: string, how: string): RuffRule => ({
  tier: 'SUGGESTION',
  certain: true,
  title: `${what} blocks the event loop`,
  why: 'While this call waits inside an async function, no other task on the loop can run.',
  how,
  weigh: weighBlocking,
})

const runsText = (name: string): RuffRule => ({
  tier: 'BLOCKER',
  certain: false,
  needsContext: true,
  title: `${name}() runs text as code`,
  why: 'Whoever controls the text can run any code with the rights of this program.',
  how: 'Parse the data with json.loads or ast.literal_eval, or look the action up in a table.',
  weigh: weighEval,
})

const unsafeLoad = (name: string, how: string): RuffRule => ({
  tier: 'BLOCKER',
  certain: false,
  title: `${name} can run code hidden in the data`,
  why: 'Loading data that someone else could write lets them run any code in this process.',
  how,
})

const naiveTime = (call: string, how: string): RuffRule => ({
  tier: 'SUGGESTION',
  certain: false,
  title: `${call} gives a time with no time zone`,
  why: 'A naive time is read as the local time of the machine, so comparisons and market hours shift with where it runs.',
  how,
})

const SHELL: RuffRule = {
  tier: 'BLOCKER',
  certain: false,
  needsContext: true,
  title: 'Shell command is built from variable text',
  why: 'A value that holds `;` or `$(…)` runs as a command of its own.',
  how: 'Pass a list of arguments to subprocess.run, without shell=True.',
  weigh: weighShell,
}

const SWALLOWED: RuffRule = {
  tier: 'SUGGESTION',
  certain: false,
  needsContext: true,
  title: 'Every exception is swallowed without a trace',
  why: 'Real failures look like success, and nothing is left to debug them with.',
  how: 'Catch only the exceptions that you expect, and log or re-raise the rest.',
  weigh: weighSwallowed,
}

const SUBPROCESS = blocksLoop('Waiting for a process', 'Use asyncio.create_subprocess_exec and await it.')

export const RUFF_RULES: Readonly<Record<string, RuffRule>> = {
  SIM115: {
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'File is opened without being closed on every path',
    why: 'The handle leaks, and what was written may stay in its buffer and never reach the disk.',
    how: 'Open it in a `with` block.',
    weigh: weighOpenFile,
  },
  E722: {
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'Bare except catches every error',
    why: 'It also catches Ctrl-C, exits and task cancellation, and hides bugs in the code that it guards.',
    how: 'Name the exceptions that you expect, and log or re-raise the rest.',
    weigh: weighBareExcept,
  },
  S110: SWALLOWED,
  S112: SWALLOWED,
  B012: {
    tier: 'SUGGESTION',
    certain: true,
    needsContext: true,
    title: 'Leaving a finally block discards the exception',
    why: 'A return, break or continue in `finally` cancels any exception that was on its way up.',
    how: 'Move the statement after the try block.',
    weigh: weighFinallyExit,
  },
  B025: {
    tier: 'NIT',
    certain: true,
    title: 'The same exception is caught twice',
    why: 'Only the first handler ever runs for it.',
    how: 'Merge the handlers, or correct the type in the second.',
  },
  B030: {
    tier: 'BLOCKER',
    certain: false,
    title: 'except is given an expression, not exception classes',
    why: '`except A or B` catches only A, and a value that is no exception class raises TypeError.',
    how: 'List the classes in a tuple: `except (A, B):`.',
  },
  B016: {
    tier: 'BLOCKER',
    certain: true,
    title: 'A literal is raised instead of an exception',
    why: 'Python raises TypeError in its place, so the intended handler never runs.',
    how: 'Raise an exception, such as `ValueError("…")`.',
  },
  PLW0133: {
    tier: 'BLOCKER',
    certain: true,
    title: 'Exception is created but never raised',
    why: 'The code carries on as if the check had passed.',
    how: 'Put `raise` in front of it.',
    fixable: true,
  },
  F901: {
    tier: 'SUGGESTION',
    certain: true,
    title: 'NotImplemented is raised instead of NotImplementedError',
    why: 'NotImplemented is no exception, so callers get a confusing TypeError.',
    how: 'Raise NotImplementedError.',
    fixable: true,
  },
  B006: {
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Mutable default argument is shared between calls',
    why: 'The default is made once, so whatever one call puts in it is still there in the next.',
    how: 'Default to None and make the value inside the function.',
    fixable: true,
    weigh: weighMutableDefault,
  },
  RUF024: {
    tier: 'SUGGESTION',
    certain: true,
    title: 'dict.fromkeys gives every key the same mutable value',
    why: 'Changing the value under one key changes it under all of them.',
    how: 'Use a dict comprehension.',
    fixable: true,
  },
  B023: {
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Closure reads a loop variable that changes later',
    why: 'If it is called after the loop moves on, it sees the last value, not the one it was made with.',
    how: 'Bind the value with a default argument or functools.partial.',
    weigh: weighLoopClosure,
  },
  F632: {
    tier: 'SUGGESTION',
    certain: true,
    title: '`is` compares with a literal',
    why: '`is` tests identity, so an equal string or number may still compare as different.',
    how: 'Use == or !=.',
    fixable: true,
  },
  F631: {
    tier: 'BLOCKER',
    certain: true,
    title: 'Assertion on a tuple always passes',
    why: 'A tuple that is not empty is true, so the condition is never checked.',
    how: 'Remove the brackets around the condition and its message.',
  },
  F601: {
    tier: 'SUGGESTION',
    certain: true,
    title: 'Dictionary repeats a key',
    why: 'The later entry silently replaces the earlier one.',
    how: 'Correct or remove one of the keys.',
  },
  F823: {
    tier: 'BLOCKER',
    certain: false,
    title: 'Local variable is read before it is assigned',
    why: 'Assigning the name anywhere in a function makes it local, so this read raises UnboundLocalError.',
    how: 'Declare it `global` or `nonlocal`, or pass it in.',
  },
  PLW0177: {
    tier: 'BLOCKER',
    certain: true,
    title: 'Comparison with NaN always gives the same answer',
    why: 'NaN equals nothing, not even itself, so missing values pass unnoticed.',
    how: 'Use math.isnan or pandas.isna.',
    weigh: ({ lead }) => (/\b(is|not|in)\s*$/.test(lead) ? null : {}),
  },
  PLW2101: {
    tier: 'BLOCKER',
    certain: true,
    title: 'A new lock is made for each use',
    why: 'No two threads ever hold the same lock, so it protects nothing.',
    how: 'Make the lock once and share it.',
  },
  ASYNC210: blocksLoop('A synchronous HTTP request', 'Await an async client, or wrap the call in asyncio.to_thread.'),
  ASYNC212: blocksLoop('A synchronous httpx client', 'Use httpx.AsyncClient and await it.'),
  ASYNC221: SUBPROCESS,
  ASYNC222: SUBPROCESS,
  ASYNC230: {
    ...blocksLoop('Synchronous file access', 'Do the file work in asyncio.to_thread.'),
    tier: 'NIT',
    certain: false,
  },
  ASYNC251: blocksLoop('time.sleep', 'Use `await asyncio.sleep(…)`.'),
  RUF006: {
    tier: 'SUGGESTION',
    certain: false,
    needsContext: true,
    title: 'Task is started and no reference to it is kept',
    why: 'The loop holds tasks weakly, so it can vanish before it ends, and nobody sees its errors.',
    how: 'Keep the task and await it, or use asyncio.TaskGroup.',
  },
  S608: {
    tier: 'BLOCKER',
    certain: false,
    needsContext: true,
    title: 'SQL is built from text, which allows injection',
    why: 'A value that holds a quote changes the query, so whoever supplies it can read or alter other rows.',
    how: 'Put placeholders in the query and pass the values as parameters.',
    weigh: weighSql,
  },
  S301: { ...unsafeLoad('Unpickling', 'Use JSON, or verify a signature before unpickling.'), weigh: weighUnpickling },
  S302: { ...unsafeLoad('marshal', 'Use JSON.'), weigh: weighUnpickling },
  S506: unsafeLoad('yaml.load', 'Use yaml.safe_load.'),
  S307: runsText('eval'),
  S102: runsText('exec'),
  S602: SHELL,
  S605: SHELL,
  S501: {
    tier: 'SUGGESTION',
    certain: true,
    title: 'TLS certificate check is turned off',
    why: 'Anyone on the network path can pose as the server and read or alter the traffic.',
    how: 'Remove verify=False, or point `verify` at the right CA bundle.',
    weigh: weighUnverified,
  },
  RUF032: {
    tier: 'SUGGESTION',
    certain: true,
    title: 'Decimal is built from a float literal',
    why: 'The literal becomes a binary float first, so an amount such as 0.1 carries its rounding error into the Decimal.',
    how: 'Write the number as a string.',
    fixable: true,
    weigh: weighFloatDecimal,
  },
  DTZ002: {
    ...naiveTime('datetime.today()', 'Use datetime.now with the time zone of the exchange.'),
    domain: 'trading',
  },
  DTZ003: { ...naiveTime('datetime.utcnow()', 'Use datetime.now(timezone.utc).'), weigh: weighNaiveUtc },
  DTZ004: {
    ...naiveTime('datetime.utcfromtimestamp()', 'Use datetime.fromtimestamp(seconds, timezone.utc).'),
    weigh: weighNaiveUtc,
  },
  DTZ005: { ...naiveTime('datetime.now()', 'Pass the time zone of the exchange, or timezone.utc.'), domain: 'trading' },
  DTZ006: { ...naiveTime('datetime.fromtimestamp()', 'Pass a time zone as the second argument.'), domain: 'trading' },
}
