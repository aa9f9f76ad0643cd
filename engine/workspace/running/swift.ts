import { readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { TOOLCHAINS } from '../../../platform/sandbox/toolchains'
import type { Language, Observed } from './language'

const BUILT = 'Built. Running it.'
const TARGET = /^(?:.*\/)?Sources\/([^/]+)(?=\/)/
const MAIN = /^@main\b/m

const located = (path: string, text: string) => `#sourceLocation(file: ${JSON.stringify(path)}, line: 1)\n${text}\n`

/** The other files of a package's target, which see each other without an import. */
async function siblingsOf(subject: string): Promise<string[]> {
  const target = TARGET.exec(subject)?.[0]
  const names = target ? await readdir(target, { recursive: true }) : []
  const paths = names.filter((name) => /(?<!\bmain)\.swift$/.test(name)).map((name) => join(target ?? '', name))
  const texts = await Promise.all(paths.map((path) => readFile(path, 'utf8')))
  return paths.filter((path, index) => path !== subject && !MAIN.test(texts[index] ?? ''))
}

/** Swift tells nothing of what ran before a trap, so a program counts as calling what it names. */
export function observedInSwift(
  passed: boolean,
  output: string,
  code: string,
  program: { name: string; text: string },
): Observed {
  const declared = Array.from(code.matchAll(/\b(?:func|class|struct|enum|actor|var) (\w+)/g), ([, name = '']) => name)
  const isReal = (name: string) =>
    !new RegExp(`\\b(func|class|struct|enum|actor|var|let) ${name}\\b`).test(program.text)
  const called = declared.some((name) => new RegExp(`\\b${name}\\b`).test(program.text) && isReal(name))
  const [, running] = output.split(BUILT)
  if (running === undefined) return { failure: 'elsewhere', called, loaded: false }
  const [, file, line] = /([^/\s]+):(\d+): (?:Precondition|Assertion) failed/.exec(running) ?? []
  if (passed) return { failure: null, called, loaded: true }
  if (file === program.name) return { failure: 'check', line: Number(line), called, loaded: true }
  return { failure: /Fatal error|failed/.test(running) ? 'inside' : 'elsewhere', called, loaded: true }
}

export const swift: Language = {
  needs: "Swift, from Xcode's Command Line Tools",
  seconds: 180,
  findToolchain: TOOLCHAINS.swift,
  fileName: (stem, _, words) => `${stem}+${words.join('-')}Tests.swift`,
  instructions: () =>
    'Write Swift: one func test…() async throws, that checks with precondition(…) and a message that shows the actual value. It is compiled for macOS in the same module as the code, and is called for you. Import no test framework.',
  async prepare({ scratch, cache, subject, program }, toolchain) {
    const [code, text] = [await readFile(subject, 'utf8'), await readFile(program, 'utf8')]
    const calls = Array.from(text.matchAll(/^func (test\w*)\(/gm), ([, name]) => `try await ${name}()`)
    // Only main.swift may hold statements, as a paste often does.
    const [main, binary] = [join(scratch, 'main.swift'), join(scratch, 'program')]
    await writeFile(main, located(subject, code.replace(MAIN, '')) + located(program, [text, ...calls].join('\n')))
    const siblings = (await siblingsOf(subject)).filter((path) => path !== program)
    const options = ['-Onone', '-suppress-warnings', '-module-cache-path', cache, '-o', binary]
    return {
      command: [[toolchain.program, ...options, main, ...siblings], ['/bin/echo', BUILT], [binary]],
      cwd: dirname(subject),
      observe: async ({ outcome, output }) =>
        observedInSwift(outcome === 'passed', output, code, { name: basename(program), text }),
    }
  },
  asTest(text, { path }) {
    const module = TARGET.exec(path)?.[1]
    return `import Testing\n${module ? `@testable import ${module}\n` : ''}${text.replace(/^func test/gm, '@Test $&').replaceAll('precondition(', '#expect(')}`
  },
}
