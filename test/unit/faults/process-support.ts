import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { COMMAND, scratchFolder } from '../../support/command'
import { scriptedEndpoint } from '../../support/scripted-endpoint'
import { edit, problem, report } from '../../support/scripted-model'

const go = (line) => `package shop\n\nvar ${line}\n`
export const FILES = { 'a.go': go('total = net - tax'), 'b.go': go('area = width + height') }
export const FIXED = { 'a.go': go('total = net + tax'), 'b.go': go('area = width * height') }

const BUGS = [
  { file: 'a.go', title: 'Subtracts the tax', quote: 'net - tax', fix: 'net + tax' },
  { file: 'b.go', title: 'Adds the sides', quote: 'width + height', fix: 'width * height' },
]
export const SCRIPT = {
  review: ({ shared }) => report(...BUGS.filter(({ fix }) => !shared.includes(fix)).map(problem)),
  edit: ({ ask }) =>
    edit(...BUGS.filter(({ title }) => ask.includes(`Title: ${title}`)).map(({ quote, fix }) => [quote, fix])),
}

export async function reviewArguments(script = SCRIPT) {
  const server = await scriptedEndpoint(script)
  onTestFinished(server.close)
  const flags = ['--endpoint', server.url, '--endpoint-parallel', '1', '--trust-model', '--effort', 'quick']
  return { server, review: ['review', 'a.go', 'b.go', ...flags] }
}

export const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]))

/** A user with a project, a data folder and a temporary folder. `shell` is run before the command, in its shell. */
export function user(files = FILES, home = scratchFolder()) {
  const [cwd, temporary] = [scratchFolder(files), scratchFolder()]
  function start(args, { shell = ':', env = {} } = {}) {
    const child = spawn('/bin/sh', ['-c', `${shell}; exec "$@"`, 'sh', process.execPath, COMMAND, ...args], {
      cwd,
      env: { ...process.env, OPENCLAW_LLM_ENDPOINT: undefined, CROSSCHECK_HOME: home, TMPDIR: temporary, ...env },
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    const outputs = [child.stdout, child.stderr].map((stream) => text(stream).catch(() => ''))
    const ended = Promise.all([...outputs, once(child, 'close')])
    return { child, ended: ended.then(([stdout, stderr, [status, signal]]) => ({ stdout, stderr, status, signal })) }
  }
  return { cwd, home, temporary, start, run: (args, options = {}) => start(args, options).ended }
}
