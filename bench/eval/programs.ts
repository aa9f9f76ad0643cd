import { createHash } from 'node:crypto'
import { diffLines } from 'diff'
import { range, sortBy, uniq } from 'es-toolkit'
import { z } from 'zod'
import { readJsonLines } from './data'

/** One program, with and without its bug. */
const Program = z.object({
  id: z.string(),
  language: z.enum(['python', 'javascript']),
  task: z.string(),
  buggy: z.string(),
  fixed: z.string(),
  /** 1-based lines of `buggy`; for an omission, the lines either side of the gap. */
  bug_lines: z.array(z.int().positive()).min(1),
  /** Appended to either text, it exits with an error if the program is wrong. */
  tests: z.string(),
})
export type Program = z.infer<typeof Program>

const PackRow = z.object({
  task_id: z.string().regex(/^(Python|JavaScript)\//, 'only Python and JavaScript can be run'),
  instruction: z.string(),
  prompt: z.string(),
  buggy_solution: z.string(),
  canonical_solution: z.string(),
  test: z.string(),
})

/** HumanEvalPack's tests draw random input, and Node's `console.assert` only prints. */
const TEST_PRELUDE = {
  python: 'import random\nrandom.seed(0)\n',
  javascript: `;console.assert = (holds) => { if (!holds) process.exit(1) };
{ let state = 1; Math.random = () => (state = (state * 16807) % 0x7fffffff) / 0x7fffffff }
`,
}

function changedLines(before: string, after: string): number[] {
  const lines: number[] = []
  let line = 1
  let replacing = false
  for (const { added, removed, count } of diffLines(before, after)) {
    if (removed) lines.push(...range(line, line + count))
    if (added && !replacing) lines.push(Math.max(1, line - 1), line)
    if (!added) line += count
    replacing = removed
  }
  return uniq(lines)
}

function fromPack(row: z.infer<typeof PackRow>): Program {
  const language = row.task_id.startsWith('Python') ? 'python' : 'javascript'
  const whole = (body: string) => `${(row.prompt + body).replace(/[ \t]+$/gm, '').trim()}\n`
  const [buggy, fixed] = [whole(row.buggy_solution), whole(row.canonical_solution)]
  const tests = TEST_PRELUDE[language] + row.test
  return {
    id: row.task_id,
    language,
    task: row.instruction,
    buggy,
    fixed,
    bug_lines: changedLines(buggy, fixed),
    tests,
  }
}

const Row = z.looseObject({}).transform((row, context) => {
  const parsed = 'task_id' in row ? PackRow.transform(fromPack).safeParse(row) : Program.safeParse(row)
  for (const { path, message } of parsed.error?.issues ?? []) context.addIssue({ code: 'custom', path, message })
  return parsed.data ?? z.NEVER
})

/** Reads the form above, or HumanEvalPack's own. */
export const readPrograms = async (paths: readonly string[]): Promise<Program[]> =>
  (await Promise.all(paths.map((path) => readJsonLines(path, Row)))).flat()

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)

/** A sample is the start of this order, so a larger sample holds every smaller one. */
export const shuffled = (programs: readonly Program[], seed: number): Program[] =>
  sortBy(programs, [({ id }) => digestOf([seed, id])])

export const fileNameOf = ({ language }: Program): string => (language === 'python' ? 'program.py' : 'program.js')
