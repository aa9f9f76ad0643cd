import { uniq } from 'es-toolkit'
import { revisedText } from '../../shared/edit'
import type { TestRun } from '../../shared/events'
import type { Finding } from '../../shared/finding'
import { checkAnalysis } from '../editing/analysis-gates'
import { type Change, type Draft, textWith } from '../editing/draft'
import type { Rejection } from '../editing/text-gates'
import { endOfOutput } from '../prompts/review'
import type { Run } from './run'

/** Runs the user's tests on the code as it stands, with `changed` in place of one file. Null without tests to run. */
async function runTests(run: Run, changed?: { path: string; text: string }): Promise<TestRun | null> {
  const { state } = run.journal
  if (!run.testBench || state.testRuns[0]?.outcome === 'error') return null
  const texts = new Map(run.plan.files.map((file) => [file.path, revisedText(file, state.edits)]))
  if (changed) texts.set(changed.path, changed.text)
  await run.pause?.waiting()
  return run.testBench.run(texts, run.signal)
}

export async function recordTests(run: Run): Promise<void> {
  const result = await runTests(run)
  if (!result) return
  run.journal.emit({ type: 'tested', run: result })
  if (result.outcome === 'error') {
    run.journal.emit({ type: 'incomplete', reason: `The test command could not be run. ${endOfOutput(result)}` })
  }
}

/** The last gates, which see the edit together with all that were accepted before it. `draft` is the file by now. */
export async function accept(
  run: Run,
  pass: number,
  draft: Draft,
  finding: Finding,
  { change, checks }: { readonly change: Change; readonly checks: readonly string[] },
): Promise<Rejection | null> {
  const { journal, analyse } = run
  const { file } = draft
  const text = textWith(draft, change)
  const clash = file.kind === 'code' && checkAnalysis(await analyse(file, draft.text), await analyse(file, text))
  if (clash) return clash

  const tested = await runTests(run, { path: file.path, text })
  const passes = tested?.outcome === 'passed'
  if (tested && !passes && journal.state.testRuns.at(-1)?.outcome === 'passed') {
    const what = tested.outcome === 'timed-out' ? 'run out of time' : 'fail'
    return { gate: 'tests', reason: `It makes the tests ${what}.\n${endOfOutput(tested)}`.trim() }
  }

  const edit = {
    id: `edit-${pass}-${finding.id}`,
    pass,
    file: file.path,
    findings: uniq([...change.absorbs.flatMap(({ findings }) => findings), finding.id]),
    splices: [...change.splices],
    checks: uniq(passes ? [...checks, 'The tests pass'] : checks),
  }
  journal.emit({ type: 'edit-accepted', edit, replaces: change.absorbs.map(({ id }) => id) })
  if (tested) journal.emit({ type: 'tested', run: tested })
  return null
}
