import type { GgufFile } from '../../../models/gguf-file'
import type { LoadSettings } from '../../../models/llama/runtime'
import type { Call } from '../../../models/model'
import type { Usage } from '../../../shared/model'

export const SEQUENCES = 4
/** For each sequence. */
export const CONTEXT_SIZE = 4096
export const TEMPERATURE = 0.2

export interface Setup {
  readonly file: GgufFile
  readonly settings: LoadSettings
  readonly threads: number
}

export interface Answered extends Usage {
  /** From the first token to the last. */
  readonly writingMs: number
}

/** A loaded model that has read nothing yet. */
export interface Contender {
  /** Writes exactly `tokens` tokens. May be called many times at once. */
  ask(prompt: Call['prompt'], tokens: number): Promise<Answered>
  close(): Promise<void>
}

export type OpenContender = (setup: Setup) => Promise<Contender>
