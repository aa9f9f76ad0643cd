import type { Pushes } from './api'

/** Room for the largest document, or the largest diff with every character escaped. */
export const MAX_REQUEST_BYTES = 128 * 1024 * 1024

export const TOO_LARGE = 'That is more than the 128 MiB that a tab can send. Name the files in the terminal instead.'

/** What the browser host sends unasked. */
export interface BrowserPushes extends Pushes {
  /** The question that is waiting for an answer in the host's terminal, if any. It is also the first push of all. */
  question: string | null
}
