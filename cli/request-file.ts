import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import { CrosscheckError, describeIssues, messageOf } from '../shared/errors'
import { Domain, type GitTarget, MAX_PASSES, type ReviewInput, type ReviewRequestInput } from '../shared/request'
import { readText } from './read-text'

/** Programs often write null for a value that they do not have. */
const optional = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().transform((value) => value ?? undefined)

/** Both shapes of a request. It names no command, model or endpoint: those come from the user alone. */
const RequestFile = z.object({
  task: optional(z.string()),
  draft: optional(z.string()),
  domain: optional(Domain),
  language: optional(z.string()),
  num_passes: optional(z.int().min(1).max(MAX_PASSES)),
  maxTime: optional(z.number().positive()),

  code: optional(z.string()),
  mode: optional(
    z.string().regex(/^(file|local-review|branch-review|PR-[1-9]\d*)$/, {
      error: 'Give file, local-review, branch-review or PR-<n>',
    }),
  ),
  agents: optional(z.array(z.object({ name: z.string() }))),
  projectRoot: optional(z.string()),
  claudeMd: optional(z.string()),
  changedFiles: optional(z.string()),
  smallDiff: optional(z.boolean()),
  systemicCheck: optional(z.boolean()),
})
type RequestFile = z.infer<typeof RequestFile>

/** `source` is a path, or - for standard input. */
export async function readRequestFile(source: string, warn: (message: string) => void): Promise<RequestFile> {
  const text = await readText(source === '-' ? process.stdin : createReadStream(source), 'The request').catch(
    (cause) => {
      if (cause instanceof CrosscheckError) throw cause
      throw new CrosscheckError('usage', `The request cannot be read (${messageOf(cause)}). Check its path.`, { cause })
    },
  )
  const json = parseJson(text)
  const request = RequestFile.safeParse(json)
  if (!request.success) throw new CrosscheckError('usage', `The request is not valid. ${describeIssues(request.error)}`)
  if (request.data.draft && request.data.code) {
    throw new CrosscheckError('usage', 'The request has both "draft" and "code". Give one of them.')
  }
  const unknown = Object.keys(Object(json)).filter((field) => !Object.hasOwn(RequestFile.shape, field))
  if (unknown.length > 0) warn(`Ignored in the request: ${unknown.join(', ')}.`)
  return request.data
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (cause) {
    throw new CrosscheckError('usage', `The request is not JSON (${messageOf(cause)}).`, { cause })
  }
}

export const settingsIn = (file: RequestFile): Partial<ReviewRequestInput> => ({
  task: file.task,
  domain: file.domain,
  language: file.language,
  passes: file.num_passes,
  maxTime: file.maxTime,
  agents: file.agents?.length ? file.agents.map(({ name }) => name) : undefined,
  root: file.projectRoot ? resolve(file.projectRoot) : undefined,
  rules: file.claudeMd,
  smallDiff: file.smallDiff,
  systemicCheck: file.systemicCheck,
})

/** What the request asks to have reviewed: its own code, or else a change in the repository at `root`. */
export function subjectOf(
  { draft, code, mode, changedFiles }: RequestFile,
  root: string | undefined,
): { input: ReviewInput; mode?: string; changedFiles?: string } {
  const text = draft || code
  if (text) {
    const name = onePathIn(changedFiles)
    return { input: { kind: 'paste', text, name }, mode, changedFiles: name ? undefined : changedFiles }
  }
  if (root && mode && mode !== 'file')
    return { input: { kind: 'git', cwd: root, target: targetOf(mode) }, changedFiles }
  throw new CrosscheckError(
    'usage',
    'The request has nothing to review. Give "code" or "draft", or a "projectRoot" with a "mode" other than file.',
  )
}

function targetOf(mode: string): GitTarget {
  if (mode === 'local-review') return { kind: 'local' }
  if (mode === 'branch-review') return { kind: 'branch' }
  return { kind: 'pr', number: Number(mode.slice('PR-'.length)) }
}

/** Tells `src/my cart.ts` from lists and statistics such as `a.ts, b.ts`, `a.ts | 4 ++--` and `a.ts (+3 -1)`. */
function onePathIn(changedFiles = ''): string | undefined {
  const path = changedFiles.trim()
  return /^(\S+|[^\n\t|,]+\.\w+)$/.test(path) ? path : undefined
}
