import type { Analysis, Subject } from './analysis'

export type AnalyserName = 'Ruff' | 'Biome' | 'ast-grep'

export interface Job {
  readonly analyser: AnalyserName
  readonly subject: Subject
}

export type Report = Omit<Analysis, 'failures'>

export interface Reply {
  readonly report: Report
  /** Bytes that the worker holds. Wasm memory never shrinks, so only ending the worker gives them back. */
  readonly memory: number
}

const BIOME_LANGUAGES = new Set(['javascript', 'typescript', 'tsx', 'json', 'json with comments', 'css'])

/** The one with the best parser for the language comes first. */
export function analysersFor(language: string): AnalyserName[] {
  if (language === 'python') return ['Ruff', 'ast-grep']
  return BIOME_LANGUAGES.has(language) ? ['Biome', 'ast-grep'] : ['ast-grep']
}
