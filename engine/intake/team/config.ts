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
const RuleId = z.string().regex(/^[\w-]+\/\S+$/, 'Name a rule as a finding does, such as "ruff/S110"')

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

export function parseToml<Value>(schema: z.ZodType<Value>, text: string, name: string): Value {
  try {
    return schema.parse(parse(text))
  } catch (error) {
    if (error instanceof z.ZodError) throw new TeamMistake(`${name}: ${describeIssues(error)}.`)
    if (!(error instanceof TomlError)) throw error
    throw new TeamMistake(`${name}, line ${error.line}: ${error.message.split('\n')[0]}.`)
  }
}
