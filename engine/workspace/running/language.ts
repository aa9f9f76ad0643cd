import type { Place, Toolchain } from '../../../platform/sandbox/toolchains'
import type { TestRun } from '../../../shared/events'

/** What a run showed, before it is judged. */
export interface Observed {
  /** `check`: the program's own. `inside`: in the code under review. `elsewhere`: it did not load, or broke by itself. */
  readonly failure: 'check' | 'inside' | 'elsewhere' | null
  /** The program's line that failed, for `check`. */
  readonly line?: number | null
  /** Whether any function of the file under review ran, and whether the file was at least loaded. */
  readonly called: boolean
  readonly loaded: boolean
}

/** Absolute paths, all in one run's folder but for `cache`. */
export interface Layout {
  readonly root: string
  /** For the harness and what it writes. */
  readonly scratch: string
  readonly cache: string
  readonly subject: string
  readonly program: string
  /** The finding is about a function, so a script's own statements may fail for want of input or arguments. */
  readonly mustCall: boolean
}

export interface Launch {
  readonly command: readonly (readonly string[])[]
  readonly cwd?: string
  readonly env?: Readonly<Record<string, string>>
  readonly readable?: readonly string[]
  /** Null if the run was cut off before it could say. */
  observe(run: TestRun): Promise<Observed | null>
}

/** A program that has not ended by then is stopped where it is, so that an endless loop can be shown. */
export const LOOP_SECONDS = 5

/** All that is particular to reproductions in one language. */
export interface Language {
  /** What the user must install. */
  readonly needs: string
  /** With compiling. */
  readonly seconds: number
  findToolchain(place: Place | null): Promise<Toolchain | null>
  /** The program's file, given the subject's name without its extension, that extension, and some words. */
  fileName(stem: string, extension: string, words: readonly string[]): string
  /** Tells the model how to write a program about this file. `source` is its path on disk, if it has one. */
  instructions(file: { path: string; text: string; source?: string }): string
  prepare(layout: Layout, toolchain: Toolchain): Promise<Launch>
  /** The program as a test for the project's own runner. `manifest` is its `package.json`, or empty. */
  asTest?(text: string, context: { path: string; code: string; manifest: string }): string
}
