// Runs a reproduction and its tests, and reports where it failed and whether the reviewed file took part.
import { writeFileSync } from 'node:fs'
import { Session } from 'node:inspector/promises'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { runInNewContext } from 'node:vm'

const [program = '', subject = '', reportPath = '', seconds, jitiFolder = ''] = process.argv.splice(2)
const NOT_THE_CODE =
  /MODULE_NOT_FOUND|ERR_(UNKNOWN_FILE|REQUIRE|PACKAGE|DLOPEN)|^(EPERM|EACCES|EROFS|ENETUNREACH|ENOTFOUND|EAI_AGAIN|ECONNREFUSED)$/
/** What the compiler adds to a file. */
const HELPER = /^(_interop|_getRequire|_define|_toP|__)/

/** @type {(() => unknown)[]} */
const tests = []
/** @param {string} _name @param {() => unknown} body */
const test = (_name, body) => tests.push(body)
Object.assign(globalThis, { test, it: test })

const inspector = new Session()
inspector.connect()
await inspector.post('Profiler.enable')
await inspector.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false })

/** @param {unknown} thrown */
function classify(thrown) {
  const {
    name = '',
    code = '',
    message = '',
    stack = '',
    cause,
  } = /** @type {NodeJS.ErrnoException} */ (Object(thrown))
  const frames = stack.split('\n').filter((line) => /^\s+at /.test(line))
  if ([code, Object(cause).code].some((one) => NOT_THE_CODE.test(one)) || message.startsWith('ParseError'))
    return 'elsewhere'
  if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || frames.some((frame) => frame.includes(`${subject}:`))) return 'inside'
  return name === 'AssertionError' ? 'check' : 'elsewhere'
}

/** @param {{ thrown: unknown }} [failed] */
async function end(failed) {
  const { result } = await inspector.post('Profiler.takePreciseCoverage')
  const scripts = result.filter(({ url }) => [subject, pathToFileURL(subject).href].includes(url))
  // The file itself, and the function that the compiler wraps it in, begin at its start and have no name.
  const called = scripts
    .flatMap(({ functions }) => functions)
    .some(
      ({ functionName, ranges: [own] }) =>
        own?.count && (functionName ? !HELPER.test(functionName) : own.startOffset > 1),
    )
  const stack = String(Object(failed?.thrown).stack ?? failed?.thrown)
  const line = Number.parseInt(stack.split(`${program}:`)[1] ?? '', 10) || null
  const isOurs = (/** @type {string} */ frame) => /^\s+at /.test(frame) && !frame.includes(`${process.cwd()}/`)
  if (failed)
    console.error(
      stack
        .split('\n')
        .filter((frame) => !isOurs(frame))
        .join('\n'),
    )
  const failure = failed ? classify(failed.thrown) : null
  writeFileSync(reportPath, JSON.stringify({ failure, line, called, loaded: scripts.length > 0 }))
  process.exit()
}

process.on('uncaughtException', (thrown) => end({ thrown }))
try {
  /** @type {typeof import('jiti')} */
  const { createJiti } = createRequire(import.meta.url)(`${jitiFolder}/lib/jiti.cjs`)
  const options = { fsCache: false, jsx: { runtime: /** @type {const} */ ('automatic') }, tsconfigPaths: true }
  await createJiti(program, options).import(program)
  for (const body of tests) await runInNewContext('body()', { body }, { timeout: Number(seconds) * 1000 })
  await end()
} catch (thrown) {
  await end({ thrown })
}
