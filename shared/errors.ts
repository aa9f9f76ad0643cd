import { z } from 'zod'

const ErrorCode = z.enum(['usage', 'input', 'too-long', 'model', 'download', 'storage', 'internal'])
type ErrorCode = z.infer<typeof ErrorCode>

/** An error as plain data, which survives IPC and storage. */
export const Failure = z.object({ code: ErrorCode, message: z.string(), isEmpty: z.boolean().optional() })
export type Failure = z.infer<typeof Failure>

/** Whether the request was refused, as against work that could not be done. */
export const isRefusal = ({ code }: Failure): boolean => ['usage', 'input', 'too-long'].includes(code)

/** A failure that was foreseen. Its message names the cause and the remedy, and is shown as it is. */
export class CrosscheckError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

/** There is no code in the input, which a gate lets pass. */
export class NothingToReview extends CrosscheckError {
  constructor(message: string) {
    super('input', message)
  }
}

/** Input that is refused. In a list of files, `problem` stands beside the name. */
export class Unreadable extends CrosscheckError {
  constructor(
    name: string,
    readonly problem: string,
    options?: ErrorOptions,
  ) {
    super('input', `${name} ${problem}`, options)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function toFailure(error: unknown): Failure {
  const code = error instanceof CrosscheckError ? error.code : 'internal'
  return { code, message: messageOf(error), ...(error instanceof NothingToReview && { isEmpty: true }) }
}

const MOST_ISSUES = 10

/** One line that names the first fields at fault. */
export const describeIssues = (error: z.ZodError): string =>
  error.issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message))
    .join('; ')
