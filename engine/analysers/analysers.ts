import pLimit from 'p-limit'
import { messageOf } from '../../shared/errors'
import type { Analysers, Analysis, Subject } from './analysis'
import { analysersFor, type Report } from './jobs'
import { AnalyserThread, type ThreadLimits } from './thread'

const LIMITS: ThreadLimits = { jobMs: 20_000, idleMs: 30_000, memoryBytes: 512 * 2 ** 20 }

export function createAnalysers(limits: Partial<ThreadLimits> = {}): Analysers {
  const thread = new AnalyserThread({ ...LIMITS, ...limits })
  const inTurn = pLimit(1)

  async function analyse(given: Subject, signal: AbortSignal): Promise<Analysis> {
    // The grammars and the rules' patterns end a line at LF. This moves no offset.
    const subject = { ...given, text: given.text.replace(/\r(?!\n)/g, '\n') }
    const reports: (Report | null)[] = []
    const failures: string[] = []
    for (const analyser of analysersFor(subject.language)) {
      try {
        reports.push(await thread.run({ analyser, subject }, signal))
      } catch (error) {
        signal.throwIfAborted()
        reports.push(null)
        failures.push(`${analyser} could not check ${subject.path}: ${messageOf(error)}`)
      }
    }
    return {
      matches: reports.flatMap((report) => report?.matches ?? []).sort((a, b) => a.span.from - b.span.from),
      defects: reports[0]?.defects ?? [],
      parser: reports[0]?.parser ?? 'none',
      failures,
    }
  }

  return {
    analyse: (subject, signal) => inTurn(analyse, subject, signal),
    dispose: () => inTurn(() => thread.end()),
  }
}
