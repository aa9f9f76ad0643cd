import { existsSync } from 'node:fs'
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isWithin, upFrom } from '../../../platform/paths'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import { type Language, LOOP_SECONDS, type Observed } from './language'

const packageOf = (text: string) => /^package (\w+)/m.exec(text)?.[1]

function observed(output: string, profile: string, subject: string, program: string): Observed {
  const called = profile.split('\n').some((line) => line.includes(`/${basename(subject)}:`) && !line.endsWith(' 0'))
  // A panic leaves no profile, but names the files that it went through.
  if (/^(panic|fatal error):/m.test(output)) {
    const isInside = output.includes(`${subject}:`)
    return { failure: isInside ? 'inside' : 'elsewhere', called: called || isInside, loaded: true }
  }
  const line = Number.parseInt(output.split(`${basename(program)}:`).at(-1) ?? '', 10) || null
  const failure = /^\s*--- FAIL/m.test(output) ? 'check' : /^PASS$/m.test(output) ? null : 'elsewhere'
  return { failure, line, called, loaded: true }
}

export const go: Language = {
  needs: 'Go',
  seconds: 180,
  findToolchain: TOOLCHAINS.go,
  fileName: (stem, _, words) => `${[stem, ...words].join('_')}_case_test.go`,
  instructions: ({ text }) =>
    `Write a Go test file in package ${packageOf(text) ?? 'main'}, beside the code, so call its functions directly: one func Test…(t *testing.T), with a name that tells this case from others, that checks with an if and t.Fatalf, with a message that shows the actual value.`,
  async prepare({ root, scratch, cache, subject, program }, toolchain) {
    const [cwd, profile] = [dirname(subject), join(scratch, 'profile')]
    if (!upFrom(cwd).some((folder) => isWithin(root, folder) && existsSync(join(folder, 'go.mod')))) {
      const version = /^go(\d+\.\d+)/.exec(
        await readFile(join(toolchain.program, '../../VERSION'), 'utf8').catch(() => ''),
      )
      await writeFile(join(root, 'go.mod'), `module reviewed\n\ngo ${version?.[1] ?? '1.21'}\n`)
    }
    // The package's own tests may have the same names, or need modules that were never downloaded.
    for (const path of (await readdir(cwd)).map((name) => join(cwd, name)))
      if (path.endsWith('_test.go') && ![program, subject].includes(path)) await rm(path)
    const code = await readFile(subject, 'utf8')
    if (!packageOf(code)) await writeFile(subject, `package main; ${code}`)
    const tests = Array.from((await readFile(program, 'utf8')).matchAll(/^func (Test\w*)\(/gm), ([, name]) => name)
    const binary = join(scratch, 'test')
    return {
      command: [
        [toolchain.program, 'test', '-c', '-vet=off', '-cover', '-o', binary, '.'],
        [binary, `-test.run=^(${tests.join('|')})$`, `-test.timeout=${LOOP_SECONDS}s`, `-test.coverprofile=${profile}`],
      ],
      cwd,
      env: { GOCACHE: cache },
      observe: async ({ output }) =>
        observed(output, await readFile(profile, 'utf8').catch(() => ''), subject, program),
    }
  },
}
