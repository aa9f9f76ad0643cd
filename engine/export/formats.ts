import type { ReviewState } from '../../shared/state'
import { handoff } from './handoff'
import { markdownOf } from './markdown'
import { patchOf } from './patch'
import { printable, printableJson } from './printable'
import { finishedResult } from './result'
import { sarifOf } from './sarif'

/** The ways in which a review leaves Crosscheck. All but the patch, which is exact, are safe to print. */
export const EXPORTS = {
  json: (state) => printableJson(finishedResult(state)),
  markdown: (state) => markdownOf(finishedResult(state)),
  sarif: (state) => printableJson(sarifOf(state)),
  patch: patchOf,
  handoff: (state) => printable(handoff(state)),
} satisfies Record<string, (state: ReviewState) => string>

export type ExportFormat = keyof typeof EXPORTS
