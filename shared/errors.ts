import { z } from 'zod'

/** `usage` and `input` mean that the request was refused; the others, that the work could not be done. */
const ErrorCode = z.enum(['usage', 'input', 'too-long', 'model', 'download', 'storage', 'internal'])
type ErrorCode = z.infer<typeof ErrorCode>

/** An error as plain data, which survives IPC and storage. */
export const Failure = z.object({ code: ErrorCode, message: z.string() })
export type Failure = z.infer<typeof Failure>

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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function toFailure(error: unknown): Failure {
  return { code: error instanceof CrosscheckError ? error.code : 'internal', message: messageOf(error) }
}

const MOST_ISSUES = 10

/** One line that names the first fields at fault. */
export const describeIssues = (error: z.ZodError): string =>
  error.issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message))
    .join('; ')
