import { compact, difference, union, xorBy } from 'es-toolkit'
import type { LeftOut } from '../../shared/api/triage'
import { type Edit, revisedText, withCompanions } from '../../shared/edit'
import { CrosscheckError } from '../../shared/errors'
import { canUnrestore } from '../../shared/fate'
import type { Aside, Finding } from '../../shared/finding'
import type { Journal } from '../../shared/journal'
import type { Plan } from '../../shared/source'
import { confirmedFindings, editableFiles, findingsThatAre, type ReviewState, writableEdits } from '../../shared/state'
import { analysing } from '../analysers/analysing'
import type { Analysers } from '../analysers/analysis'
import { type Dependant, dependantsOf } from './dependants'
import type { Dismissals } from './dismissals'
import { findingToRestore } from './restoring'
import { writeBack } from './write-back'

/**
 * What the user does with a review that has ended. The verdict and the confidence follow each step. An edit that would
 * break the code without a rejected one is never left accepted: each step settles that before it changes anything.
 */
export class Triage {
  readonly #plan: Plan

  constructor(
    private readonly journal: Journal,
    private readonly dismissals: Dismissals,
    private readonly analysers: Analysers,
    /** Brings the verdict and the confidence up to date. */
    private readonly reconsider: () => void,
  ) {
    const { plan, ending, verdict } = journal.state
    if (!plan || !ending || !verdict) throw new CrosscheckError('usage', 'Wait for the review to end, or stop it.')
    this.#plan = plan
  }

  async dismiss(id: string, reason: string, forTeam = false): Promise<LeftOut> {
    const finding = findingIn(this.journal.state, id)
    return this.#setAside([finding], () => this.dismissals.dismiss(this.#plan, finding, reason, forTeam))
  }

  async muteRule(id: string): Promise<LeftOut> {
    const report = findingIn(this.journal.state, id).reports.find(({ rule }) => rule)
    if (!report) throw new CrosscheckError('usage', 'No rule reported this finding, so there is none to mute.')
    const findings = findingsThatAre(this.journal.state, 'confirmed').filter(({ reports }) =>
      reports.some(({ rule }) => rule?.id === report.rule?.id),
    )
    return this.#setAside(findings, () => this.dismissals.mute(this.#plan, report))
  }

  /** Undoes a dismissal that was made in this review, or else overrules the review. */
  async restore(id: string): Promise<LeftOut> {
    const { journal } = this
    const asked = findingIn(journal.state, id)
    if (asked.standing.kind !== 'aside' && asked.standing.kind !== 'dropped') return []
    const finding = findingToRestore(journal.state, asked)
    const dismissalOf = ({ standing }: Finding) => (standing.kind === 'aside' ? standing.aside.dismissal : undefined)
    // One that was made in another review would silence it again in the next.
    const dismissals = new Set(
      compact([dismissalOf(finding), ...(await this.dismissals.silencing(this.#plan, finding))]),
    )
    const restored = union(
      [finding],
      findingsThatAre(journal.state, 'aside').filter((other) => dismissals.has(dismissalOf(other) ?? '')),
    )
    const { edits, declinedEdits, rejectedByName } = journal.state
    const wentAlong = declinedEdits.filter((edit) => !rejectedByName.includes(edit.id))
    const returning = restored.filter(({ dismissedFrom }) => !dismissedFrom || dismissedFrom.kind === 'confirmed')
    const theirs = wentAlong.filter((edit) => returning.some(({ id }) => edit.findings.includes(id)))
    const wanted = [...edits, ...withCompanions(theirs, wentAlong)]
    const dependants = await this.#dependantsAmong(wanted)

    for (const dismissal of dismissals) this.dismissals.forget(dismissal)
    for (const { id } of restored) journal.emit({ type: 'restored', finding: id })
    return this.#choose(wanted, dependants)
  }

  /** Puts a restored finding back where the review had it. */
  async unrestore(id: string): Promise<LeftOut> {
    const finding = findingIn(this.journal.state, id)
    if (!canUnrestore(finding)) throw new CrosscheckError('usage', 'That finding was not restored. Dismiss it instead.')
    const wanted = this.#editsWithout([finding])
    const dependants = await this.#dependantsAmong(wanted)
    this.journal.emit({ type: 'unrestored', finding: id })
    return this.#choose(wanted, dependants)
  }

  async chooseEdit(id: string, accepted: boolean): Promise<LeftOut> {
    const { edits, declinedEdits } = this.journal.state
    const all = [...edits, ...declinedEdits]
    const chosen = withCompanions(
      all.filter((edit) => edit.id === id),
      all,
    )
    const wanted = accepted ? union(edits, chosen) : difference(edits, chosen)
    const dependants = await this.#dependantsAmong(wanted)
    if (accepted && dependants[0]) {
      const cause = `This edit needs one that you rejected. ${dependants[0].reason}`
      throw new CrosscheckError('usage', `${cause} Accept that edit first.`)
    }
    return this.#choose(wanted, dependants, chosen)
  }

  /** Makes the files hold the edits that stand, and no others. Returns how many files that changed. */
  apply(): Promise<number> {
    return this.write(writableEdits(this.journal.state))
  }

  /** Makes the files hold exactly these edits. */
  async write(edits: readonly Edit[]): Promise<number> {
    const { writtenEdits } = this.journal.state
    const files = editableFiles(this.journal.state).filter(({ disk }) => disk)
    const changes = files.flatMap((file) => {
      const [expected, text] = [revisedText(file, writtenEdits), revisedText(file, edits)]
      return file.disk && expected !== text ? { disk: file.disk, expected, text } : []
    })
    await writeBack(changes)
    this.journal.emit({ type: 'written', edits: edits.filter((edit) => files.some(({ path }) => path === edit.file)) })
    return changes.length
  }

  /** For when new evidence has dropped a finding. */
  async rejectNeedlessEdits(): Promise<LeftOut> {
    const wanted = this.#editsWithout([])
    return this.#choose(wanted, await this.#dependantsAmong(wanted))
  }

  /** An edit goes with the last of its findings. */
  #editsWithout(findings: readonly Finding[]): Edit[] {
    const { state } = this.journal
    const standing = new Set(confirmedFindings(state).map(({ id }) => id))
    for (const { id } of findings) standing.delete(id)
    return withCompanions(
      state.edits.filter((edit) => edit.findings.some((id) => standing.has(id))),
      state.edits,
    )
  }

  async #setAside(findings: readonly Finding[], remember: () => Promise<Aside>): Promise<LeftOut> {
    const { journal } = this
    const wanted = this.#editsWithout(findings)
    const dependants = await this.#dependantsAmong(wanted)

    const aside = await remember()
    for (const { id } of findings) journal.emit({ type: 'set-aside', finding: id, aside })
    return this.#choose(wanted, dependants)
  }

  #dependantsAmong(wanted: readonly Edit[]): Promise<Dependant[]> {
    const { edits, declinedEdits } = this.journal.state
    return dependantsOf(
      editableFiles(this.journal.state),
      wanted,
      [...edits, ...declinedEdits],
      analysing(this.analysers),
    )
  }

  /** Leaves exactly the wanted edits accepted, but for the dependants. `named` are those that the user chose about. */
  #choose(wanted: readonly Edit[], dependants: readonly Dependant[], named: readonly Edit[] = []): LeftOut {
    const { journal } = this
    const chosen = wanted.filter(({ id }) => !dependants.some(({ edit }) => edit.id === id))
    for (const edit of xorBy(journal.state.edits, chosen, ({ id }) => id)) {
      journal.emit({
        type: 'edit-chosen',
        edit: edit.id,
        accepted: chosen.includes(edit),
        byName: named.includes(edit),
      })
    }
    this.reconsider()
    return dependants.map(({ edit }) => ({
      edit: edit.id,
      title: edit.findings.flatMap((id) => journal.state.findings[id]?.title ?? []).join('; '),
    }))
  }
}

export function findingIn(state: ReviewState, id: string): Finding {
  const finding = Object.hasOwn(state.findings, id) && state.findings[id]
  if (!finding) throw new CrosscheckError('usage', 'This review has no such finding.')
  return finding
}
