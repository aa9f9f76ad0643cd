import { type Edit, revisedText } from '../../shared/edit'
import { CrosscheckError } from '../../shared/errors'
import type { Aside, Finding } from '../../shared/finding'
import type { Plan } from '../../shared/source'
import { confirmedFindings, findingsThatAre } from '../../shared/state'
import { writeBack } from '../editing/write-back'
import type { Journal } from '../journal'
import { ratingOf } from '../review/confidence'
import { aggregate } from '../review/verdict'
import type { Dismissals } from './dismissals'

/** What the user does with a review that has ended. The verdict and the confidence follow each step. */
export class Triage {
  readonly #plan: Plan

  constructor(
    private readonly journal: Journal,
    private readonly dismissals: Dismissals,
  ) {
    const { plan, ending, verdict } = journal.state
    if (!plan || !ending || !verdict) throw new CrosscheckError('usage', 'Wait for the review to end, or stop it.')
    this.#plan = plan
  }

  async dismiss(id: string, reason: string): Promise<void> {
    const finding = findingIn(this.journal, id)
    this.#setAside([finding], await this.dismissals.dismiss(this.#plan, finding, reason))
  }

  async muteRule(id: string): Promise<void> {
    const report = findingIn(this.journal, id).reports.find(({ rule }) => rule)
    if (!report) throw new CrosscheckError('usage', 'No rule reported this finding, so there is none to mute.')
    const findings = findingsThatAre(this.journal.state, 'confirmed').filter(({ reports }) =>
      reports.some(({ rule }) => rule?.id === report.rule?.id),
    )
    this.#setAside(findings, await this.dismissals.mute(this.#plan, report))
  }

  restore(id: string): void {
    const { journal } = this
    const finding = findingIn(journal, id)
    if (finding.standing.kind !== 'aside' && finding.standing.kind !== 'dropped') return
    const dismissalOf = ({ standing }: Finding) => (standing.kind === 'aside' ? standing.aside.dismissal : undefined)
    const dismissal = dismissalOf(finding)
    if (dismissal) this.dismissals.forget(dismissal)

    const restored = dismissal
      ? findingsThatAre(journal.state, 'aside').filter((other) => dismissalOf(other) === dismissal)
      : [finding]
    for (const { id } of restored) journal.emit({ type: 'restored', finding: id })
    for (const edit of journal.state.declinedEdits) {
      if (restored.some(({ id }) => edit.findings.includes(id)))
        journal.emit({ type: 'edit-chosen', edit: edit.id, accepted: true })
    }
    this.#reconsider()
  }

  chooseEdit(edit: string, accepted: boolean): void {
    this.journal.emit({ type: 'edit-chosen', edit, accepted })
    this.#reconsider()
  }

  /** Makes the files hold exactly these edits. Returns how many files that changed. */
  async write(edits: readonly Edit[]): Promise<number> {
    const { writtenEdits } = this.journal.state
    const files = this.#plan.files.filter(({ disk }) => disk)
    const changes = files.flatMap((file) => {
      const [expected, text] = [revisedText(file, writtenEdits), revisedText(file, edits)]
      return file.disk && expected !== text ? { disk: file.disk, expected, text } : []
    })
    await writeBack(changes)
    this.journal.emit({ type: 'written', edits: edits.filter((edit) => files.some(({ path }) => path === edit.file)) })
    return changes.length
  }

  /** An edit goes with the last of its findings. */
  #setAside(findings: readonly Finding[], aside: Aside): void {
    const { journal } = this
    for (const { id } of findings) journal.emit({ type: 'set-aside', finding: id, aside })
    const standing = new Set(confirmedFindings(journal.state).map(({ id }) => id))
    for (const edit of journal.state.edits) {
      if (!edit.findings.some((id) => standing.has(id)))
        journal.emit({ type: 'edit-chosen', edit: edit.id, accepted: false })
    }
    this.#reconsider()
  }

  #reconsider(): void {
    const { journal } = this
    journal.emit({ type: 'aggregated', ...aggregate(journal.state) })
    journal.emit({ type: 'rated', rating: ratingOf(journal.state, journal.state.rating?.opinion ?? null) })
  }
}

export function findingIn({ state }: Journal, id: string): Finding {
  const finding = Object.hasOwn(state.findings, id) && state.findings[id]
  if (!finding) throw new CrosscheckError('usage', 'This review has no such finding.')
  return finding
}
