import { Option } from '@commander-js/extra-typings'
import { EXPORTS, type ExportFormat } from '../engine/export/formats'
import { finishedResult } from '../engine/export/result'
import type { ReviewState } from '../shared/state'
import { paintFor, printable } from './terminal'
import { textReport } from './text-report'

export const formatOption = () =>
  new Option('--format <format>', 'what to print')
    .choices(['text', ...(Object.keys(EXPORTS) as ExportFormat[])] as const)
    .default('text' as const)

export const textOrJsonOption = () =>
  new Option('--format <format>', 'what to print').choices(['text', 'json'] as const).default('text' as const)

export function outputOf(state: ReviewState, format: ExportFormat | 'text'): string {
  if (format === 'text') return textReport(finishedResult(state), paintFor(process.stdout), process.stdout.columns)
  const output = EXPORTS[format](state)
  // A patch has to keep every byte, so it alone can still hold an escape sequence.
  return format === 'patch' && process.stdout.isTTY ? printable(output) : output
}
