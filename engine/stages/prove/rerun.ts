import type { Edit, Rejection } from '../../../shared/edit'
import { type Finding, isReproduced } from '../../../shared/finding'
import { confirmedFindings, editFor } from '../../../shared/state'
import type { Run } from '../run'

export const REPRODUCTION_PASSES = 'Its reproduction fails without it, and passes with it'
const OUTPUT_LENGTH = 1500

/** Runs a reproduced finding's program, unchanged, on the code with these edits. */
export async function rerun({ prover, workspace, pause }: Run, finding: Finding, edits: readonly Edit[]) {
  const { proof } = finding
  if (!isReproduced(finding) || !proof?.program) return null
  await pause?.waiting()
  return { ...proof, after: await prover.run(workspace().withEdits(edits), finding, proof.program) }
}

/** An edit must turn its own finding's reproduction green, and leave the others so. */
export async function checkReproductions(run: Run, id: string, edits: readonly Edit[]): Promise<Rejection | null> {
  const { journal } = run
  const fixed = confirmedFindings(journal.state).filter((other) => other.id !== id && editFor(journal.state, other))
  for (const finding of [...fixed, journal.state.findings[id] ?? []].flat()) {
    const proof = await rerun(run, finding, edits)
    if (proof && finding.id === id) journal.emit({ type: 'proved', finding: id, proof })
    if (!proof || proof.after.outcome === 'passed') continue
    const what = finding.id === id ? 'The reproduction still fails with it.' : `It brings back "${finding.title}".`
    const { reason = '', output } = proof.after
    return { gate: 'reproduction', reason: `${what} ${reason}`.trim() + `\n${output.slice(-OUTPUT_LENGTH)}`.trimEnd() }
  }
  return null
}

/** Nothing shows that such a program can pass at all, and a check that always fails proves nothing. */
export function doubtProgramsThatStayRed({ journal }: Run): void {
  for (const finding of confirmedFindings(journal.state)) {
    const { id, proof } = finding
    if (!isReproduced(finding) || !proof?.after || proof.after.outcome === 'passed' || editFor(journal.state, finding))
      continue
    const reason = 'Its program failed with each proposed fix too, so it may fail for another reason.'
    journal.emit({ type: 'proved', finding: id, proof: { ...proof, outcome: 'not run', reason } })
  }
}
