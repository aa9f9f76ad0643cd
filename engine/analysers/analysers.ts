import { type ChildLimits, ChildWorker } from '../../platform/child/child-worker'
import { messageOf } from '../../shared/errors'
import type { AnalyserOutput, Analysers, Analysis, Subject } from './analysis'
import type { AnalyserTasks } from './child'
import { weighInTests } from './in-tests'
import { applySilencers } from './silencing'

const LIMITS: ChildLimits = { taskMs: 20_000, memoryBytes: 1024 * 2 ** 20 }
const BIOME_LANGUAGES = new Set(['javascript', 'typescript', 'tsx', 'json', 'json with comments', 'css'])

/** The one with the best parser for the language comes first. */
function analysersFor(language: string): (keyof AnalyserTasks)[] {
  if (language === 'python') return ['Ruff', 'ast-grep']
  return BIOME_LANGUAGES.has(language) ? ['Biome', 'ast-grep'] : ['ast-grep']
}

export function createAnalysers(limits: Partial<ChildLimits> = {}): Analysers {
  const child = new ChildWorker<AnalyserTasks>('analysers-child', { ...LIMITS, ...limits })

  async function analyse(given: Subject, signal: AbortSignal): Promise<Analysis> {
    // The grammars and the rules' patterns end a line at LF. This moves no offset.
    const subject = { ...given, text: given.text.replace(/\r(?!\n)/g, '\n') }
    const outputs: (AnalyserOutput | null)[] = []
    const failures: string[] = []
    for (const analyser of analysersFor(subject.language)) {
      try {
        outputs.push(await child.run(analyser, subject, signal))
      } catch (error) {
        signal.throwIfAborted()
        outputs.push(null)
        failures.push(`${analyser} could not check ${subject.path}: ${messageOf(error)}`)
      }
    }
    const matches = outputs.flatMap((output) => output?.matches ?? []).sort((a, b) => a.span.from - b.span.from)
    return {
      ...applySilencers(
        subject.text,
        matches.map((match) => weighInTests(subject, match)),
      ),
      defects: outputs[0]?.defects ?? [],
      parser: outputs[0]?.parser ?? 'none',
      failures,
    }
  }

  return { analyse, dispose: () => child.dispose() }
}
