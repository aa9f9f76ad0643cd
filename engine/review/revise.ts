import { noop, uniqBy } from 'es-toolkit'
import pLimit from 'p-limit'
import type { Finding } from '../../shared/finding'
import type { SourceFile } from '../../shared/source'
import { confirmedFindings, editFor, verificationOf } from '../../shared/state'
import { checkAnalysis } from '../editing/analysis-gates'
import { type Change, draftOf, fits } from '../editing/draft'
import { giveWay } from '../give-way'
import { recheckQuestion } from '../prompts/recheck'
import { accept, recordTests } from './accept'
import { isAboutAddressing } from './addressed'
import { matchesBehind } from './analyse'
import { type Job, type Proposal, propose } from './propose'
import { diffOf, type Fault } from './recheck'
import { isTrusted, type Run } from './run'
import { byPiece, draftIn, fileAt, type View, Views, viewFor } from './view'

interface Attempt extends Job {
  readonly triesLeft: number
  /** Its last edit met another at the same lines, which may have fixed this finding too. */
  readonly collided?: Change
  /** The proposal of its first try, if that began during verification. */
  readonly begun?: Promise<Proposal | null>
}

/** A downgraded or unverified finding gets advice only, and so does something that prose leaves out. */
function deservesEdit(run: Run, finding: Finding): boolean {
  const { kind, adviceOnly } = fileAt(run, finding.file)
  if (adviceOnly || (!finding.lines && kind === 'prose')) return false
  // Only the user can say whether such words belong there.
  if (finding.rule && isAboutAddressing(finding)) return false
  return ['upheld', 'rule', 'none'].includes(verificationOf(finding))
}

/** Proposes each edit of the first pass as soon as its finding is settled. Later, a finding must be traced first. */
export class HeadStart {
  readonly proposals = new Map<string, Promise<Proposal | null>>()
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly run: Run,
    private readonly views: Views,
  ) {}

  readonly begin = (id: string): void => {
    const { run, views } = this
    if (views.pass > 1 || !run.request.revise) return
    const start = async () => {
      const finding = run.journal.state.findings[id]
      const isWanted = finding?.standing.kind === 'confirmed' && deservesEdit(run, finding)
      return isWanted ? propose(run, viewFor(finding, views), { finding }) : null
    }
    const proposal = this.#inTurn(giveWay).then(start)
    // `revise` meets the failure, unless the review has ended for another.
    proposal.catch(noop)
    this.proposals.set(id, proposal)
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.proposals.values())
  }
}

/** Stage 5. Edits are proposed at once, then accepted in the findings' order so that the result is repeatable. */
export async function revise(
  run: Run,
  views: Views,
  faults: readonly Fault[],
  { proposals }: HeadStart,
): Promise<void> {
  const { journal } = run
  const repairs = faults.map(({ finding, edit, reason }) => ({ finding, repairs: edit, lastRejection: reason }))
  const fresh = byPiece(confirmedFindings(journal.state), views).flatMap((finding) =>
    finding.pass === views.pass ? { finding } : [],
  )
  let pending: Attempt[] = uniqBy([...repairs, ...fresh], ({ finding }) => finding.id)
    .filter(({ finding }) => deservesEdit(run, finding))
    .map((job) => ({ ...job, triesLeft: job.finding.tier === 'NIT' ? 1 : 2, begun: proposals.get(job.finding.id) }))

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
  const latest = new Views(run, views.pass)
  const outcomes = attempts.map(async ({ begun, ...attempt }) => {
    if (begun) return { attempt, proposal: await begun }
    // The pass's own text is already evaluated; only a collision is worth reading the new one for.
    const view = viewFor(attempt.finding, attempt.collided ? latest : views)
    return { attempt, proposal: (await fixedAlready(run, view, attempt)) ?? (await propose(run, view, attempt)) }
  })
  const settled = Promise.allSettled(outcomes)
  // The user's tests have a time limit, so they must not share the machine with the model.
  if (run.testBench) await settled
  return acceptInOrder(run, views.pass, outcomes, fixed).finally(() => settled)
}

/** Each as soon as those before it are decided, so a review that is cut off keeps the edits that were ready. */
async function acceptInOrder(
  run: Run,
  pass: number,
  outcomes: readonly Promise<{ attempt: Attempt; proposal: Proposal | null }>[],
  fixed: Set<string>,
): Promise<Attempt[]> {
  const { journal } = run
  const again: Attempt[] = []
  for (const outcome of outcomes) {
    const { attempt, proposal } = await outcome
    await giveWay()
    if (!proposal) continue
    const { finding, triesLeft } = attempt
    const draft = draftOf(fileAt(run, finding.file), journal.state.edits)
    if ('change' in proposal && !fits(proposal.change, draft.edits)) {
      again.push({ ...attempt, collided: proposal.change })
      continue
    }
    const rejection = 'gate' in proposal ? proposal : await accept(run, pass, draft, finding, proposal)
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
