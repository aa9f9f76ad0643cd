import { parse, TomlError } from 'smol-toml'
import { z } from 'zod'
import { CrosscheckError, describeIssues } from '../../../shared/errors'
import { Domain, Effort } from '../../../shared/request'

const Glob = z
  .string()
  .trim()
  .min(1, 'A glob cannot be empty')
  .max(500)
  .refine((glob) => !glob.startsWith('!'), 'A glob cannot start with "!"')
const RuleFile = z
  .string()
  .regex(/^(?!\/|(.*\/)?\.\.\/).+\.(md|mdc|markdown|txt)$/i, 'Name a Markdown or text file inside the project')
const RuleId = z
  .string()
  .regex(
    /^(ruff\/([A-Z]+\d+|syntax)|(biome|ast-grep|secrets|crosscheck)\/[a-z][\w-]*)$/,
    'Name one rule exactly as a finding does, such as "ruff/S110"',
  )

const PERSONAL = /model|endpoint|command|^(test|prove)$/i

function table<Shape extends z.ZodRawShape>(shape: Shape) {
  const describe = (keys: string[]) =>
    `Unknown key ${keys.map((key) => JSON.stringify(key)).join(', ')}. ` +
    (keys.some((key) => PERSONAL.test(key)) ? 'A model, an endpoint or a command is for each user to choose. ' : '') +
    `The keys are ${Object.keys(shape).join(', ')}`
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? describe(issue.keys) : undefined),
  })
}

export const Config = table({
  exclude: z.array(Glob).default([]),
  include: z.array(Glob).default([]),
  mute: z.array(RuleId).default([]),
  rules: z.array(RuleFile).optional(),
  effort: Effort.optional(),
  paths: z
    .array(table({ glob: Glob, domain: Domain.optional(), instructions: z.string().trim().optional() }))
    .default([]),
})
export type Config = z.infer<typeof Config>

export class TeamMistake extends CrosscheckError {
  constructor(message: string) {
    super('usage', message)
  }
}

const SPELLINGS: Record<string, string> = { string: 'text in quotes', array: 'a list in square brackets' }

function inTomlTerms(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') return undefined
  if (issue.input === undefined) return 'This key is missing'
  if (issue.path?.[0] === 'paths' && issue.path.length < 3) return 'Start each entry with [[paths]], in double brackets'
  return issue.expected in SPELLINGS ? `Write ${SPELLINGS[issue.expected]}` : undefined
}

export function parseToml<Value>(schema: z.ZodType<Value>, text: string, name: string): Value {
  try {
    return schema.parse(parse(text), { error: inTomlTerms })
  } catch (error) {
    if (error instanceof z.ZodError) throw new TeamMistake(`${name}: ${describeIssues(error)}.`)
    if (!(error instanceof TomlError)) throw error
    const problem = error.message.split('\n')[0]?.replace(/invalid value$/, '$&. Put text in straight quotes')
    throw new TeamMistake(`${name}, line ${error.line}: ${problem}.`)
  }
}
