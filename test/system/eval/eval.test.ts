import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { readPrograms, shuffled } from '../../../bench/eval/programs'
import { passesTests } from '../../../bench/eval/run-tests'
import { scratchFolder } from '../../support/command'
import { loopbackEndpoint, sendJson, sendReply } from '../../support/scripted-endpoint'
import { edit, problem, report, scriptedModel } from '../../support/scripted-model'

const ROOT = join(import.meta.dirname, '../../..')
const jsonLines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const program = (id) => ({
  id,
  language: 'javascript',
  task: 'Add two numbers.',
  buggy: 'function add(a, b) {\n  return a - b\n}\n',
  fixed: 'function add(a, b) {\n  return a + b\n}\n',
  bug_lines: [2],
  tests: 'if (add(2, 3) !== 5) process.exit(1)',
})

const run = (command, args, cwd, env) =>
  new Promise((resolve) => {
    execFile(command, args, { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    )
  })
const npmRun = (args, cwd) => run('npm', ['--prefix', ROOT, 'run', '-s', 'eval', '--', ...args], cwd)
const evaluate = (args, cwd) =>
  run(process.execPath, [join(ROOT, 'out/eval/eval.js'), ...args], cwd, { INIT_CWD: cwd, CROSSCHECK_HOME: cwd })

beforeAll(async () => expect((await npmRun(['--help'], ROOT)).status).toBe(0))

/** `plain` answers the baseline's questions, which have no schema. */
async function endpoint(script, plain) {
  const model = scriptedModel(script)
  const server = await loopbackEndpoint(async (response, { body }) => {
    const ask = body.messages.at(-1).content
    const usage = { prompt_tokens: 100, completion_tokens: 10 }
    if (!body.response_format) return sendReply(response, plain(ask), { usage })
    const call = {
      prompt: { shared: ask.split('Version A:\n')[0], ask },
      schema: body.response_format.json_schema.schema,
    }
    const { answer } = await model.generate(call, { signal: new AbortController().signal })
    sendReply(response, answer, { usage })
  })
  onTestFinished(server.close)
  return server
}

test("prints only the result, for a path relative to the user's folder", async () => {
  const findings = [
    { text: 'The session token is written to the log', group: 0 },
    { text: 'Pagination skips its first page', group: 1 },
    { text: 'Logging exposes the session token', group: 0 },
    { text: 'An offset is computed too large', group: 1 },
  ]
  const cwd = scratchFolder({ 'cases.jsonl': jsonLines({ id: 'shop/1', findings }) })
  const { stdout } = await npmRun(['duplicates', 'cases.jsonl', '--json'], cwd)
  expect(JSON.parse(stdout)).toEqual({
    precision: 1,
    recall: 0.5,
    f1: 2 / 3,
    cases: [{ id: 'shop/1', groups: [[0, 2], [1], [3]] }],
  })
})

test('scores a review beside the plain loop, and a larger sample resumes a smaller one', async () => {
  const { url, requests } = await endpoint(
    {
      review: ({ ask }) => (ask.includes('{\n  return a - b') ? report(problem({ quote: 'return a - b' })) : report()),
      edit: () => edit(['a - b', 'a + b']),
    },
    (ask) => (ask.includes('Rewrite') ? 'Here:\n```js\nconst add = (a, b) => a * b\n```' : 'It should multiply.'),
  )
  const cwd = scratchFolder({ 'data.jsonl': jsonLines(program('a'), program('b'), { ...program('c'), tests: '' }) })
  const args = ['review', 'data.jsonl', '--endpoint', url, '--trust-model', '--results', 'kept.json']

  const first = await evaluate([...args, '--sample', '1'], cwd)
  expect(first.stdout).toMatch(/Correct programs broken +0 of 1 +1 of 1/)
  expect(first.stderr).toContain('model-written code')
  const callsForOne = requests.length

  expect(JSON.parse((await evaluate([...args, '--json'], cwd)).stdout)).toMatchObject({
    skipped: ['c'],
    crosscheck: { found: 2, alarms: 0, fixed: 2, broken: 0 },
    plain: { found: 0, alarms: 2, fixed: 0, broken: 2, outputTokens: 160 },
  })
  expect(requests).toHaveLength(2 * callsForOne)
})

test.each([
  ['a judge that wants the edit', {}, { broken: 1, edits: { attempted: 1, accepted: 1 } }],
  [
    'a judge that always says A',
    { judge: () => ({ reason: 'First.', better: 'A' }) },
    { broken: 0, edits: { attempted: 2, accepted: 0, rejected: { judge: 2 } } },
  ],
])('counts the harm of a planted finding under %s', async (_, script, expected) => {
  const { url } = await endpoint({ edit: () => edit(['a + b', 'a + b + 1']), ...script })
  const cwd = scratchFolder({ 'data.jsonl': jsonLines(program('a')) })
  const { stdout } = await evaluate(['harm', 'data.jsonl', '--endpoint', url, '--results', 'kept.json', '--json'], cwd)
  expect(JSON.parse(stdout)).toMatchObject({ planted: { upheld: 1 }, ...expected })
})

test('a server that fails gives an error, and no score', async () => {
  const server = await loopbackEndpoint((response) => sendJson(response, 401, { error: { message: 'No entry.' } }))
  onTestFinished(server.close)
  const cwd = scratchFolder({ 'data.jsonl': jsonLines(program('a')) })
  const outcome = await evaluate(['harm', 'data.jsonl', '--endpoint', server.url, '--results', 'kept.json'], cwd)
  expect(outcome).toMatchObject({ status: 3, stdout: '' })
})

test('scores the analysers by the lines that they report', async () => {
  const problems = [1, 2].map((line) => ({ lines: [line, line], kind: 'planted', by_rule: true }))
  const cwd = scratchFolder({
    'set/labels.json': JSON.stringify([{ file: 'tags.py', domain: 'python', problems }]),
    'set/tags.py': 'def tag(name, tags=[]):\n    tags.append(name)\n    return tags\n',
    'set/tags.clean.py': 'def tag(name, tags):\n    return [*tags, name]\n',
  })
  const { stdout } = await evaluate(['analysers', 'set/labels.json', '--json'], cwd)
  expect(JSON.parse(stdout)).toMatchObject({ recall: 0.5, onCleanTwins: [] })
})

test('a planted problem that is set aside as a nit is not found', async () => {
  const problems = [{ lines: [1, 1], kind: 'planted', by_rule: true }]
  const filler = Array.from({ length: 60 }, (_, at) => `export const a${at}: number = ${at}\n`).join('')
  const cwd = scratchFolder({
    'labels.json': JSON.stringify([{ file: 'a.ts', problems }]),
    'a.ts': `export let a: any\n${filler}`,
    'a.clean.ts': filler,
  })
  const { stdout } = await evaluate(['analysers', 'labels.json', '--json'], cwd)
  expect(JSON.parse(stdout)).toMatchObject({ found: 0, problems: [{ missedAs: ['file', 'paste'] }] })
})

test.each([
  [['review', 'missing.jsonl'], 'missing.jsonl cannot be read'],
  [['review', 'bad.jsonl'], 'bad.jsonl:2 is not in the form expected (tests:'],
  [['review', 'data.jsonl', '--sample', '0'], '--sample'],
  [['review', 'data.jsonl', '--results', 'newer.json'], 'from a newer Crosscheck'],
  [['duplicates', 'data.jsonl'], 'findings:'],
])('refuses %j', async (args, message) => {
  const cwd = scratchFolder({
    'data.jsonl': jsonLines(program('a')),
    'bad.jsonl': jsonLines(program('a'), { ...program('b'), tests: 1 }),
    'newer.json': '{"version":2}',
  })
  expect(await evaluate(args, cwd)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) })
  expect(readFileSync(join(cwd, 'newer.json'), 'utf8')).toBe('{"version":2}')
})

test("reads HumanEvalPack's own rows, and makes their assertions fatal", async () => {
  const row = {
    task_id: 'JavaScript/900',
    instruction: 'Double a size.',
    prompt: 'const twice = (n) => {\n',
    buggy_solution: '  return n * 2\n}\n',
    canonical_solution: '  n = Math.abs(n)\n  return n * 2\n}\n',
    test: 'console.assert(twice(-1) === 2)',
  }
  const [read] = await readPrograms([join(scratchFolder({ 'pack.jsonl': jsonLines(row) }), 'pack.jsonl')])
  expect(read.bug_lines).toEqual([1, 2])
  expect([await passesTests(read, read.fixed), await passesTests(read, read.buggy)]).toEqual([true, false])
})

test.each(['process.exit(0)', 'for (;;);'])('a program that never reaches its tests fails them: %s', async (code) => {
  expect(await passesTests(program('a'), `${program('a').fixed}${code}`)).toBe(false)
})

test('a seed chooses the sample, whatever the order of the file', () => {
  const programs = [...'abcdefgh'].map(program)
  expect(shuffled(programs.toReversed(), 1)).toEqual(shuffled(programs, 1))
  expect(shuffled(programs, 2)).not.toEqual(shuffled(programs, 1))
})
