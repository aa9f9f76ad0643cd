// Runs a reproduction and its tests, and reports where it failed and whether the reviewed file took part.
import { readFileSync, writeFileSync } from 'node:fs'
import { Session } from 'node:inspector/promises'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { runInNewContext } from 'node:vm'

const [program = '', subject = '', reportPath = '', seconds, jitiFolder = '', isScript] = process.argv.splice(2)
const NOT_THE_CODE =
  /MODULE_NOT_FOUND|ERR_(UNKNOWN_FILE|REQUIRE|PACKAGE|DLOPEN)|^(EPERM|EACCES|EROFS|ENETUNREACH|ENOTFOUND|EAI_AGAIN|ECONNREFUSED)$/
/** What the compiler adds to a file. */
const HELPER = /^(_interop|_getRequire|_define|_toP|__)/

/** @type {(() => unknown)[]} */
const tests = []
/** The body comes last, after a name and any options. @param {any[]} parts */
const test = (...parts) => tests.push(parts.findLast((part) => typeof part === 'function'))
/** @param {string} _name @param {() => unknown} body */
const describe = (_name, body) => body()
const framework = { test, it: test, describe }
Object.assign(globalThis, framework)
// A real framework would keep the failures to itself.
const FRAMEWORK = /(?<=(?:from |require\()['"])(?:node:test|bun:test|vitest|@jest\/globals|mocha)(?=['"])/g
const virtualModules = { framework: Object.assign(test, framework, { default: test }) }

Error.stackTraceLimit = 50
const exit = process.exit.bind(process)
process.exit = (status) => {
  throw new Error(`process.exit(${status ?? ''}) was called.`)
}

/** Stops a loop, and a promise that never settles. @param {() => unknown} body */
function inTime(body) {
  const timeout = Number(seconds) * 1000
  const late = Object.assign(new Error('It had not ended in time.'), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' })
  return new Promise((resolve, reject) => {
    setTimeout(reject, timeout, late)
    Promise.resolve(runInNewContext('body()', { body }, { timeout, displayErrors: false })).then(resolve, reject)
  })
}

/** A script may stop for want of input or arguments, and its functions can still be called. @param {string} code */
const forgiving = (code) =>
  `try { ${code}\n} catch (error) { if (/MODULE_NOT_FOUND/.test(error?.code)) throw error; console.error('The script stopped as it loaded: ' + error) }`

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
  // A name that a script never got to.
  if (isScript === 'true' && message.endsWith('before initialization')) return 'elsewhere'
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
  exit(0)
}

process.on('uncaughtException', (thrown) => end({ thrown }))
try {
  /** @type {typeof import('jiti')} */
  const { createJiti } = createRequire(import.meta.url)(`${jitiFolder}/lib/jiti.cjs`)
  const options = { fsCache: false, jsx: { runtime: /** @type {const} */ ('automatic') }, tsconfigPaths: true }
  const compiler = createJiti(program, options)
  /** @param {import('jiti').TransformOptions} file */
  const transform = (file) => {
    const code = compiler.transform(file)
    return { code: isScript === 'true' && file.filename === subject ? forgiving(code) : code }
  }
  const loader = createJiti(program, { ...options, transform, virtualModules })
  const source = readFileSync(program, 'utf8').replace(FRAMEWORK, 'framework')
  await loader.evalModule(source, { filename: program, async: true, forceTranspile: true })
  for (const body of tests) await inTime(body)
  await end()
} catch (thrown) {
  await end({ thrown })
}
