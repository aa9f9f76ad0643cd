import { uniq, uniqBy } from 'es-toolkit'
import type { Finding } from '../../shared/finding'
import { confirmedFindings, editFor, verificationOf } from '../../shared/state'
import { type Change, draftOf, fits } from '../editing/draft'
import { recheckQuestion } from '../prompts/recheck'
import { together } from './asker'
import { type Job, propose } from './propose'
import { diffOf, type Fault } from './recheck'
import { draftIn, type Run, type View, viewOf } from './run'

interface Attempt extends Job {
  readonly triesLeft: number
  /** Its last edit met another at the same lines, which may have fixed this finding too. */
  readonly collided?: Change
}

/** A downgraded or unverified finding gets advice only, and so does something that prose leaves out. */
function deservesEdit(view: View, finding: Finding): boolean {
  if (!finding.lines && draftIn(view, finding.file).file.kind === 'prose') return false
  return ['upheld', 'rule', 'none'].includes(verificationOf(finding))
}

/** Stage 5. Edits are proposed at once, then accepted in the findings' order so that the result is repeatable. */
export async function revise(run: Run, view: View, faults: readonly Fault[]): Promise<void> {
  const { journal } = run
  const repairs = faults.map(({ finding, edit, reason }) => ({ finding, repairs: edit, lastRejection: reason }))
  const fresh = confirmedFindings(journal.state).flatMap((finding) => (finding.pass === view.pass ? { finding } : []))
  let pending: Attempt[] = uniqBy([...repairs, ...fresh], ({ finding }) => finding.id)
    .filter(({ finding }) => deservesEdit(view, finding))
    .map((job) => ({ ...job, triesLeft: job.finding.tier === 'NIT' ? 1 : 2 }))

  const fixed = new Set<string>()
  try {
    while (pending.length > 0) pending = await reviseOnce(run, view, pending, fixed)
  } finally {
    for (const { edit, reason } of faults.filter(({ finding }) => !fixed.has(finding.id))) {
      const holder = journal.state.edits.find(({ findings }) => findings.some((id) => edit.findings.includes(id)))
      if (holder) journal.emit({ type: 'edit-reverted', edit: holder.id, reason })
    }
  }
}

/** Returns the attempts to make again. One that collides has lost no try, but another edit has won, so this ends. */
async function reviseOnce(
  run: Run,
  passView: View,
  attempts: readonly Attempt[],
  fixed: Set<string>,
): Promise<Attempt[]> {
  const { journal } = run
  const latest = viewOf(run, passView.pass, journal.state.edits)
  const outcomes = await together(
    attempts.map(async (attempt) => {
      // The pass's own text is already evaluated; only a collision is worth reading the new one for.
      const view = attempt.collided ? latest : passView
      return { attempt, proposal: (await fixedAlready(run, view, attempt)) ?? (await propose(run, view, attempt)) }
    }),
  )

  const again: Attempt[] = []
  for (const { attempt, proposal } of outcomes) {
    const { finding, triesLeft } = attempt
    if ('gate' in proposal) {
      journal.emit({ type: 'edit-rejected', finding: finding.id, ...proposal })
      const worthRetrying = triesLeft > 1 && proposal.gate !== 'declined'
      if (worthRetrying) again.push({ ...attempt, triesLeft: triesLeft - 1, lastRejection: proposal.reason })
      continue
    }
    const { change, checks } = proposal
    const { edits } = draftOf(draftIn(passView, finding.file).file, journal.state.edits)
    if (!fits(change, edits)) {
      again.push({ ...attempt, collided: change })
      continue
    }
    const edit = {
      id: `edit-${passView.pass}-${finding.id}`,
      pass: passView.pass,
      file: finding.file,
      findings: uniq([...change.absorbs.flatMap(({ findings }) => findings), finding.id]),
      splices: [...change.splices],
      checks: [...checks],
    }
    journal.emit({ type: 'edit-accepted', edit, replaces: change.absorbs.map(({ id }) => id) })
    fixed.add(finding.id)
  }
  return again
}

/** If the edit that a finding collided with has fixed it too, the finding joins that edit. */
async function fixedAlready({ asker, journal }: Run, view: View, { finding, collided }: Attempt) {
  if (!collided) return null
  const { edits } = draftIn(view, finding.file)
  const rival = editFor(journal.state, finding) ?? edits.find((edit) => !fits({ ...collided, absorbs: [] }, [edit]))
  if (!rival) return null
  const reply = await asker.ask(view, recheckQuestion(finding, diffOf(view, rival)))
  if (!reply.ok || !reply.answer.fixed) return null
  return { change: { splices: rival.splices, absorbs: [rival] }, checks: rival.checks }
}
