import { difference, uniq } from 'es-toolkit'
import type { Edit, Rejection } from '../../../shared/edit'
import { type Finding, isReproduced } from '../../../shared/finding'
import { checkAnalysis } from '../../analysers/gates'
import { checkReproductions, REPRODUCTION_PASSES } from '../prove/rerun'
import { endOfOutput } from '../review/prompt'
import type { Run } from '../run'
import { analyseChange } from './analyse-change'
import type { Checked } from './propose'

/** Runs the user's tests on the code with these edits. Null without tests to run. */
async function runTests({ testRunner, journal, workspace, pause, signal }: Run, edits: readonly Edit[]) {
  if (!testRunner || journal.state.testRuns[0]?.outcome === 'error') return null
  await pause?.waiting()
  return testRunner.run(workspace().withEdits(edits), signal)
}

export async function recordTests(run: Run): Promise<void> {
  const result = await runTests(run, run.journal.state.edits)
  if (!result) return
  run.journal.emit({ type: 'tested', run: result })
  if (result.outcome === 'error') {
    run.journal.emit({ type: 'incomplete', reason: `The test command could not be run. ${endOfOutput(result)}` })
  }
}

/** The last gates, which see the edit together with all that were accepted before it. */
export async function accept(
  run: Run,
  pass: number,
  finding: Finding,
  { changes, checks }: Checked,
): Promise<Rejection | null> {
  const { journal } = run
  const { state } = journal
  const workspace = run.workspace()
  for (const [path, change] of changes) {
    const draft = workspace.draft(path)
    const clash = draft.file.kind === 'code' && (await analyseChange(run, draft, change, checkAnalysis)).rejection
    if (clash) return clash
  }

  const edits = [...changes].map(([file, { absorbs, splices }], index) => ({
    id: `edit-${pass}-${finding.id}${index > 0 ? `+${index}` : ''}`,
    pass,
    file,
    findings: uniq([...absorbs.flatMap(({ findings }) => findings), finding.id]),
    splices: [...splices],
    checks: uniq(checks),
  }))
  const absorbed = [...changes.values()].flatMap(({ absorbs }) => absorbs)
  const all = [...difference(state.edits, absorbed), ...edits]
  const stillRed = await checkReproductions(run, finding.id, all)
  if (stillRed) return stillRed
  const tested = await runTests(run, all)
  if (tested && tested.outcome !== 'passed' && state.testRuns.at(-1)?.outcome === 'passed') {
    const what = tested.outcome === 'timed-out' ? 'run out of time' : 'fail'
    return { gate: 'tests', reason: `It makes the tests ${what}.\n${endOfOutput(tested)}`.trim() }
  }
  for (const edit of edits) {
    if (isReproduced(finding)) edit.checks = uniq([...edit.checks, REPRODUCTION_PASSES])
    if (tested?.outcome === 'passed') edit.checks = uniq([...edit.checks, 'The tests pass'])
    if (!run.plan.files.some(({ path }) => path === edit.file))
      journal.emit({ type: 'file-opened', file: workspace.file(edit.file) })
    const replaces = absorbed.filter(({ file }) => file === edit.file).map(({ id }) => id)
    journal.emit({ type: 'edit-accepted', edit, replaces, madeFor: finding.id })
  }
  if (tested) journal.emit({ type: 'tested', run: tested })
  return null
}
