import { writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import type { ModelLibrary } from '../../models/library/library'
import type { OpenOptions } from '../../models/model'
import type { Handlers } from '../../shared/api'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { diagnose } from '../doctor/diagnose'
import { traceExample } from '../doctor/trace'
import type { Desktop } from './desktop'

export function diagnosticsHandlers(library: ModelLibrary, desktop: Desktop) {
  let running: AbortController | undefined

  /** Null if it was cancelled. A new run replaces the last, since two at once would spoil each other's timings. */
  async function run(work: (library: ModelLibrary, options: OpenOptions) => Promise<string>): Promise<string | null> {
    running?.abort()
    running = new AbortController()
    const { signal } = running
    try {
      const text = await work(library, { signal, onProgress: (progress) => desktop.send('diagnostics', progress) })
      return signal.aborted ? null : text
    } catch (error) {
      if (signal.aborted) return null
      throw error
    }
  }

  return {
    diagnose: () => run(async (library, options) => (await diagnose(library, options)).report),
    async saveTrace() {
      // Asked first, so that the user can walk away from a run that takes minutes.
      const path = await desktop.pickSavePath('crosscheck-trace.json')
      const trace = path === null ? null : await run(traceExample)
      if (path === null || trace === null) return null
      await writeFile(path, trace).catch((error: unknown) => {
        throw new CrosscheckError(
          'storage',
          `The trace could not be saved (${messageOf(error)}). Choose another folder.`,
        )
      })
      return basename(path)
    },
    stopDiagnostics: () => running?.abort(),
  } satisfies Partial<Handlers>
}
