import { together } from '../../../platform/together'
import type { Finding } from '../../../shared/finding'
import type { Proof } from '../../../shared/proof'
import { confirmedFindings, verificationOf } from '../../../shared/state'
import { THOUGHT_SHARES, type ThoughtBudget } from '../../inference/thought-budget'
import { languageOf, programPathFor } from '../../workspace/running/prover'
import { investigate } from '../material/investigate'
import type { View, Views } from '../material/view'
import type { AskingRun } from '../run'
import { verifyOne } from '../verify/verify'
import { type Attempt, confirmQuestion, programQuestion } from './prompt'

const TRIES = 2
/** An exception's own line, or a compiler's complaint. */
const CAUSE = /^(?:[\w.]*(?:Error|Exception)\b|\S+\.(?:go|swift):\d+:\d+: ).{0,200}/m

/** Runs a program for each finding that this pass has upheld. */
export async function prove(run: AskingRun, views: Views): Promise<void> {
  const upheld = confirmedFindings(run.journal.state).filter(
    (finding) =>
      finding.pass === views.pass &&
      verificationOf(finding) === 'upheld' &&
      run.workspace().file(finding.file).kind === 'code',
  )
  const portion = run.thought.divide(THOUGHT_SHARES.proofs, upheld.length)
  await together(views.byPiece(upheld).map((finding) => proveOne(run, views.showing(finding), finding, portion())))
}

/** A program that passes goes to the skeptics as evidence, and their new votes take the place of the old. */
export async function proveOne(run: AskingRun, view: View, finding: Finding, thought: ThoughtBudget): Promise<void> {
  const { journal } = run
  const proof = await proofOf(run, view, finding, thought)
  journal.emit({ type: 'proved', finding: finding.id, proof })
  if (proof.outcome !== 'passed' || finding.rule?.certain) return
  journal.emit({ type: 'votes-withdrawn', finding: finding.id })
  await verifyOne(run, view, journal.state.findings[finding.id] ?? finding, thought)
}

async function proofOf(run: AskingRun, view: View, finding: Finding, thought: ThoughtBudget): Promise<Proof> {
  const { prover, client } = run
  const file = view.workspace.file(finding.file)
  const obstacle = await prover.whyNot(file)
  if (obstacle) return { outcome: 'not run', reason: obstacle }
  const [path, submitted] = [programPathFor(file, finding), view.workspace.withEdits([])]
  const instructions = languageOf(file)?.instructions({ ...file, source: file.disk?.path }) ?? ''

  let failed: Attempt | undefined
  const notRun = (reason: string): Proof => ({
    outcome: 'not run',
    reason,
    ...(failed && { program: { path, text: failed.program }, before: failed.trial }),
  })
  for (let tried = 0; tried < TRIES; tried++) {
    const question = { ...programQuestion(finding, instructions, failed), thought }
    const written = await investigate(run, view, question, { about: finding })
    if (!written.ok) return notRun(`The model wrote no program. ${written.failure.message}`)
    const text = `${written.answer.program.replace(/^\s*```.*\n([\s\S]*)```\s*$/, '$1').trim()}\n`
    if (!text.trim()) return notRun(written.answer.reason.trim() || 'No run can show it.')

    await run.pause?.waiting()
    const program = { path, text }
    const before = await prover.run(submitted, finding, program)
    if (before.outcome === 'passed') return { outcome: 'passed', program, before }
    failed = { program: text, trial: before, fault: before.reason ?? '' }
    if (before.outcome === 'invalid') continue

    const seen = await client.ask(view, { ...confirmQuestion(finding, text, before), thought })
    if (!seen.ok) return notRun(`Its failure could not be checked. ${seen.failure.message}`)
    if (seen.answer.as_claimed) return { outcome: 'reproduced', program, before }
    failed = { ...failed, fault: `It failed, but not as claimed: ${seen.answer.reason}` }
  }
  // A package that is not installed is for the user to mend.
  const cause = failed?.trial.outcome === 'invalid' && CAUSE.exec(failed.trial.output)?.[0]
  return notRun(`${failed?.fault ?? ''}${cause ? ` (${cause})` : ''}`)
}
