import type { Splice } from '../../shared/edit'
import type { Tier } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import type { Span } from '../workspace/splices'

/** Spans count UTF-16 units in this very `text`, whatever its line ends and indentation. */
export type Subject = Pick<SourceFile, 'path' | 'text' | 'language' | 'domain' | 'targets'> & {
  /** An entire file, not a paste or an excerpt, so a syntax error in it is a finding. */
  readonly whole?: boolean
}

/** What a rule says wherever it matches. */
export interface Advice {
  readonly tier: Tier
  /** The harm follows from the match alone, so the finding needs no skeptic. */
  readonly certain: boolean
  /** It takes more than the one file to judge, so in a project it is a nit, which a reviewer with look-ups may raise. */
  readonly needsContext?: boolean
  readonly title: string
  /** Why it matters. */
  readonly why: string
  /** How to fix it. */
  readonly how: string
}

export interface RuleMatch extends Advice {
  /** Such as `ruff/B006`, `biome/useAltText` or `ast-grep/force-unwrap`. */
  readonly rule: string
  readonly span: Span
  /** The analyser's own fix, if it has one that can be trusted: in order, and not overlapping. */
  readonly fix: readonly Splice[] | null
}

/** Something that an edit must not add, though it is no finding in the code as submitted. */
export interface Defect {
  readonly kind: 'syntax' | 'undefined-name'
  readonly message: string
  readonly span: Span
}

export interface Analysis {
  readonly matches: readonly RuleMatch[]
  /** Those that a comment in the code turns off. */
  readonly silenced?: readonly RuleMatch[]
  readonly defects: readonly Defect[]
  /**
   * `exact`: a syntax defect is a real error. `rough`: the grammar also rejects some valid code, but more defects
   * after an edit than before is a fair sign. `weak` (Swift): not even that. `none`: the language has no parser here.
   */
  readonly parser: 'exact' | 'rough' | 'weak' | 'none'
  /** An analyser that threw or hung, in words. The others' results are still given. */
  readonly failures: readonly string[]
}

export type AnalyserOutput = Omit<Analysis, 'failures'>

export interface Analysers {
  /** Rejects only when aborted. */
  analyse(subject: Subject, signal: AbortSignal): Promise<Analysis>
  dispose(): Promise<void>
}
