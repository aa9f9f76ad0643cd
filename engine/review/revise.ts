import { uniqBy } from 'es-toolkit'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { confirmedFindings, editFor, verificationOf } from '../../shared/state'
import { checkAnalysis } from '../editing/analysis-gates'
import { type Change, draftOf, fits } from '../editing/draft'
import { recheckQuestion } from '../prompts/recheck'
import { accept, recordTests } from './accept'
import { matchesBehind } from './analyse'
import { together } from './asker'
import { type Job, type Proposal, propose } from './propose'
import { diffOf, type Fault } from './recheck'
import { isTrusted, type Run } from './run'
import { byPiece, draftIn, fileAt, type View, Views } from './view'

interface Attempt extends Job {
  readonly triesLeft: number
  /** Its last edit met another at the same lines, which may have fixed this finding too. */
  readonly collided?: Change
}

/** A downgraded or unverified finding gets advice only, and so does something that prose leaves out. */
function deservesEdit(run: Run, finding: Finding): boolean {
  const { kind, adviceOnly } = fileAt(run, finding.file)
  if (adviceOnly || (!finding.lines && kind === 'prose')) return false
  return ['upheld', 'rule', 'none'].includes(verificationOf(finding))
}

/** Stage 5. Edits are proposed at once, then accepted in the findings' order so that the result is repeatable. */
export async function revise(run: Run, views: Views, faults: readonly Fault[]): Promise<void> {
  const { journal } = run
  const repairs = faults.map(({ finding, edit, reason }) => ({ finding, repairs: edit, lastRejection: reason }))
  const fresh = byPiece(confirmedFindings(journal.state), views).flatMap((finding) =>
    finding.pass === views.pass ? { finding } : [],
  )
  let pending: Attempt[] = uniqBy([...repairs, ...fresh], ({ finding }) => finding.id)
    .filter(({ finding }) => deservesEdit(run, finding))
    .map((job) => ({ ...job, triesLeft: job.finding.tier === 'NIT' ? 1 : 2 }))

  const fixed = new Set<string>()
  try {
    while (pending.length > 0) pending = await reviseOnce(run, views, pending, fixed)
  } finally {
    for (const { edit, reason } of faults.filter(({ finding }) => !fixed.has(finding.id))) {
      const holder = journal.state.edits.find(({ findings }) => findings.some((id) => edit.findings.includes(id)))
      if (holder) journal.emit({ type: 'edit-reverted', edit: holder.id, reason })
    }
  }
  const reverted = faults.filter(({ finding }) => !fixed.has(finding.id))
  for (const path of new Set(reverted.map(({ edit }) => edit.file))) await revertDependants(run, fileAt(run, path))
  if (reverted.length > 0) await recordTests(run)
}

/** An edit may have leant on one that is now taken back, for an import say. The latest go first. */
async function revertDependants({ journal, analyse }: Run, file: SourceFile): Promise<void> {
  if (file.kind === 'prose') return
  const submitted = await analyse(file, file.text)
  for (const { id } of draftOf(file, journal.state.edits).edits.toReversed()) {
    const rejection = checkAnalysis(submitted, await analyse(file, draftOf(file, journal.state.edits).text))
    if (!rejection) return
    journal.emit({ type: 'edit-reverted', edit: id, reason: `An edit before it was taken back. ${rejection.reason}` })
  }
}

/** Returns the attempts to make again. One that collides has lost no try, but another edit has won, so this ends. */
async function reviseOnce(
  run: Run,
  views: Views,
  attempts: readonly Attempt[],
  fixed: Set<string>,
): Promise<Attempt[]> {
  const { journal } = run
  const latest = new Views(run, views.pass)
  const outcomes = await together(
    attempts.map(async (attempt) => {
      // The pass's own text is already evaluated; only a collision is worth reading the new one for.
      const view = (attempt.collided ? latest : views).showing(attempt.finding)
      return { attempt, proposal: (await fixedAlready(run, view, attempt)) ?? (await propose(run, view, attempt)) }
    }),
  )

  const again: Attempt[] = []
  for (const { attempt, proposal } of outcomes) {
    if (!proposal) continue
    const { finding, triesLeft } = attempt
    const draft = draftOf(fileAt(run, finding.file), journal.state.edits)
    if ('change' in proposal && !fits(proposal.change, draft.edits)) {
      again.push({ ...attempt, collided: proposal.change })
      continue
    }
    const rejection = 'gate' in proposal ? proposal : await accept(run, views.pass, draft, finding, proposal)
    if (!rejection) {
      fixed.add(finding.id)
      continue
    }
    journal.emit({ type: 'edit-rejected', finding: finding.id, ...rejection })
    const worthRetrying = triesLeft > 1 && rejection.gate !== 'declined'
    if (worthRetrying) again.push({ ...attempt, triesLeft: triesLeft - 1, lastRejection: rejection.reason })
  }
  return again
}

/** If the edit that a finding collided with has fixed it too, the finding joins that edit. */
async function fixedAlready(run: Run, view: View, { finding, collided }: Attempt): Promise<Proposal | null> {
  if (!collided) return null
  const draft = draftIn(view, finding.file)
  const rival =
    editFor(run.journal.state, finding) ?? draft.edits.find((edit) => !fits({ ...collided, absorbs: [] }, [edit]))
  if (!rival) return null

  let isFixed = false
  if (finding.rule?.certain) {
    isFixed = matchesBehind(finding, draft, (await run.analyse(draft.file, draft.text)).analysis).here.length === 0
  } else if (isTrusted(run)) {
    const reply = await run.asker.ask(view, recheckQuestion(finding, diffOf(view, rival)))
    isFixed = reply.ok && reply.answer.fixed
  }
  return isFixed ? { change: { splices: rival.splices, absorbs: [rival] }, checks: rival.checks } : null
}
