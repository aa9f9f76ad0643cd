import { noop, uniqBy } from 'es-toolkit'
import { type Finding, repeatsOf } from '../../../shared/finding'
import { confirmedFindings, findingsThatAre, verificationOf } from '../../../shared/state'
import { THOUGHT_SHARES, type ThoughtBudget } from '../../inference/thought-budget'
import { type Change, fits } from '../../workspace/draft'
import { type View, Views } from '../material/view'
import { doubtProgramsThatStayRed } from '../prove/rerun'
import { isAboutAddressing } from '../review/addressed'
import { matchesBehind } from '../review/rule-reports'
import { isTrusted, type Run } from '../run'
import { accept, recordTests } from './accept'
import { type EditTask, type Proposal, propose } from './propose'
import { diffOf } from './recheck'
import { critiqueQuestion } from './recheck-prompt'
import { faultsIn, takeBackFaultyEdits } from './take-back'

interface Attempt extends Omit<EditTask, 'thought'> {
  readonly triesLeft: number
  /** Its last edit met another at the same lines, which may have fixed this finding too. */
  readonly collided?: { readonly path: string; readonly change: Change }
  /** The proposal of its first try, if that began during verification. */
  readonly begun?: Promise<Proposal | null>
}

/** A downgraded or unverified finding gets advice only, and so does something that prose leaves out. */
function deservesEdit(run: Run, finding: Finding): boolean {
  const { kind, adviceOnly, text } = run.workspace().file(finding.file)
  // An edit replaces text, so a deleted file can have none.
  if (adviceOnly || !text || (!finding.lines && kind === 'prose')) return false
  // Only the user can say whether such words belong there.
  if (finding.rule && isAboutAddressing(finding)) return false
  return ['upheld', 'rule', 'none'].includes(verificationOf(finding))
}

/** Proposes each edit of the first pass as soon as its finding is settled. Later, a finding must be traced first. */
export class HeadStart {
  readonly proposals = new Map<string, Promise<Proposal | null>>()

  constructor(
    private readonly run: Run,
    private readonly views: Views,
  ) {}

  /** Call before the skeptics begin. Returns what to tell of each finding that they settle. */
  open(): (finding: string) => void {
    const { thought, journal } = this.run
    const portion = thought.divide(THOUGHT_SHARES.edits, findingsThatAre(journal.state, 'merged').length)
    return (id) => this.#begin(id, portion())
  }

  #begin(id: string, thought: ThoughtBudget): void {
    const { run, views } = this
    const finding = run.journal.state.findings[id]
    if (views.pass > 1 || !run.request.revise || finding?.standing.kind !== 'confirmed' || !deservesEdit(run, finding))
      return
    const proposal = propose(run, views.showing(finding), { finding, thought })
    // `revise` meets the failure, unless the review has ended for another.
    proposal.catch(noop)
    this.proposals.set(id, proposal)
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.proposals.values())
  }
}

/**
 * Stage 5. Edits are proposed at once, then accepted in the findings' order so that the result is repeatable. Returns
 * whether the model answered for all of them.
 */
export async function revise(run: Run, views: Views, { proposals }: HeadStart): Promise<boolean> {
  const { journal } = run
  const { state } = journal
  const repairs = faultsIn(state).map(({ finding, edit, reason }) => ({
    finding,
    repairs: edit,
    lastRejection: reason,
  }))
  const fresh = views
    .byPiece(confirmedFindings(state))
    .flatMap((finding) => (finding.pass === views.pass ? { finding } : []))
  let pending: Attempt[] = uniqBy([...repairs, ...fresh], ({ finding }) => finding.id)
    .filter(({ finding }) => deservesEdit(run, finding))
    .map((task) => ({ ...task, triesLeft: task.finding.tier === 'NIT' ? 1 : 2, begun: proposals.get(task.finding.id) }))

  let isAllAnswered = true
  while (pending.length > 0) {
    const round = await reviseOnce(run, views, pending)
    pending = round.again
    isAllAnswered &&= round.isAllAnswered
  }
  await takeBackFaultyEdits(journal, run.analyse)
  doubtProgramsThatStayRed(run)
  if (state.isTestRunStale) await recordTests(run)
  return isAllAnswered
}

interface Round {
  /** An attempt that collides has lost no try, but another edit has won, so the rounds end. */
  readonly again: Attempt[]
  isAllAnswered: boolean
}

async function reviseOnce(run: Run, views: Views, attempts: readonly Attempt[]): Promise<Round> {
  const latest = new Views(run, views.pass)
  const portion = run.thought.divide(THOUGHT_SHARES.retries, attempts.length)
  const proposed = attempts.map(async ({ begun, ...attempt }) => {
    if (begun) return { attempt, proposal: await begun }
    // The pass's own text is already evaluated; only a collision is worth reading the new one for.
    const view = (attempt.collided ? latest : views).showing(attempt.finding)
    const task = { ...attempt, thought: portion() }
    return { attempt, proposal: (await fixedAlready(run, view, task)) ?? (await propose(run, view, task)) }
  })
  const settled = Promise.allSettled(proposed)
  // Tests and reproductions have a time limit, so they must not share the machine with the model.
  if (run.testRunner || run.request.prove) await settled
  return acceptInOrder(run, views.pass, proposed).finally(() => settled)
}

/** Each as soon as those before it are decided, so a review that is cut off keeps the edits that were ready. */
async function acceptInOrder(
  run: Run,
  pass: number,
  proposed: readonly Promise<{ attempt: Attempt; proposal: Proposal | null }>[],
): Promise<Round> {
  const round: Round = { again: [], isAllAnswered: true }
  for (const next of proposed) {
    const { attempt, proposal } = await next
    if (!proposal) continue
    const { finding, triesLeft } = attempt
    const changes = 'changes' in proposal ? [...proposal.changes].map(([path, change]) => ({ path, change })) : []
    const collided = changes.find(({ path, change }) => !fits(change, run.workspace().draft(path).edits))
    if (collided) {
      round.again.push({ ...attempt, collided })
      continue
    }
    const rejection = 'gate' in proposal ? proposal : await accept(run, pass, finding, proposal)
    if (!rejection) continue
    const { gate, reason } = rejection
    run.journal.emit({ type: 'edit-rejected', finding: finding.id, gate, reason })
    if ('gate' in proposal && proposal.isUnanswered) round.isAllAnswered = false
    else if (triesLeft > 1 && gate !== 'declined')
      round.again.push({ ...attempt, triesLeft: triesLeft - 1, lastRejection: reason })
  }
  return round
}

/** If the edit that a finding collided with has fixed it too, the finding joins that edit. */
async function fixedAlready(
  run: Run,
  view: View,
  { finding, collided, thought }: Attempt & EditTask,
): Promise<Proposal | null> {
  if (!collided) return null
  const draft = view.draft(finding.file)
  const rival = view.workspace
    .draft(collided.path)
    .edits.find((edit) => edit.findings.includes(finding.id) || !fits({ ...collided.change, absorbs: [] }, [edit]))
  if (!rival) return null

  let isFixed = false
  if (finding.rule?.certain || repeatsOf(finding).length > 0) {
    isFixed = matchesBehind(finding, draft, (await run.analyse(draft.file, draft.text)).analysis).here.length === 0
  } else if (isTrusted(run)) {
    const outcome = await run.client.ask(view, {
      ...critiqueQuestion([{ finding, diff: diffOf(view, rival) }], 'recheck'),
      thought,
    })
    isFixed = outcome.ok && outcome.answer.problem_1?.outcome === 'fixed'
  }
  const changes = new Map([[rival.file, { splices: rival.splices, absorbs: [rival] }]])
  return isFixed ? { changes, checks: rival.checks } : null
}
