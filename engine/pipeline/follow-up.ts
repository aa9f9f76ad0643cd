import { noop } from 'es-toolkit'
import { CrosscheckError } from '../../shared/errors'
import { isReproduced } from '../../shared/finding'
import { editFor } from '../../shared/state'
import { conclude } from '../stages/conclude/confidence'
import { Views } from '../stages/material/view'
import { proveOne } from '../stages/prove/prove'
import { rerun } from '../stages/prove/rerun'
import { type AskingRun, hasModel } from '../stages/run'
import { findingIn } from '../triage/triage'
import { assembleRun } from './assemble'
import { checkModel } from './check-model'
import type { Surroundings } from './run-review'

/** More work on a review that has ended, with whatever model it would get now. The verdict and confidence follow. */
export async function followUp<Value>(
  surroundings: Surroundings,
  work: (run: AskingRun) => Promise<Value>,
  trustModel = false,
): Promise<Value> {
  const { journal, signal } = surroundings
  const { request, plan, ending, rating } = journal.state
  if (!request || !plan || !ending || !rating) {
    throw new CrosscheckError(
      'usage',
      ending ? 'That review has no findings.' : 'That review is still running. Wait for it to end.',
    )
  }
  await surroundings.waitForTurn?.()
  signal.throwIfAborted()
  const opening = { signal, onProgress: noop }
  const lease = await surroundings.openModel(opening)
  const run = assembleRun(request, plan, lease?.model, { ...surroundings, testRunner: null })
  try {
    const advice = surroundings.adviceInsteadOf(lease?.id ?? null)
    if (!hasModel(run)) throw new CrosscheckError('usage', `That takes a model, and this review has none. ${advice}`)
    const check =
      request.trustModel || trustModel
        ? null
        : await checkModel(run.client.model, { ...opening, id: lease?.id ?? null, advice })
    if (check && check.kind !== 'fit') throw new CrosscheckError('model', check.reason)
    return await work(run)
  } finally {
    await Promise.allSettled([run.prover.dispose(), lease?.release()])
    conclude(journal, rating.opinion ?? null)
  }
}

/** Proves one finding of the code as submitted, and then tries the edit that it already has. */
export async function proveLater(run: AskingRun, id: string): Promise<void> {
  const { journal } = run
  const finding = findingIn(journal.state, id)
  if (finding.standing.kind !== 'confirmed') throw new CrosscheckError('usage', 'Restore that finding first.')
  if (finding.causedBy)
    throw new CrosscheckError('usage', 'An edit caused that, so the code as submitted cannot show it.')
  const submitted = { ...run, workspace: () => run.workspace().withEdits([]) }
  if (!isReproduced(finding)) {
    const [view, { verification }] = [new Views(submitted, finding.pass).showing(finding), finding.standing]
    await proveOne(submitted, view, { ...finding, proof: undefined }, run.thought).catch((error) => {
      // Skeptics who are cut short leave the finding as the earlier ones left it.
      const { standing, votes } = findingIn(journal.state, id)
      if (standing.kind === 'verifying' || votes !== finding.votes) {
        journal.emit({ type: 'votes-withdrawn', finding: id })
        for (const vote of finding.votes) journal.emit({ type: 'voted', finding: id, vote })
        journal.emit({ type: 'verified', finding: id, verification, tier: finding.tier })
      }
      throw error
    })
  }
  const proved = findingIn(journal.state, id)
  const proof = editFor(journal.state, proved) && (await rerun(run, proved, journal.state.edits))
  if (proof) journal.emit({ type: 'proved', finding: id, proof })
}
