import pLimit from 'p-limit'
import type { Handlers } from '../../shared/api'
import { CrosscheckError } from '../../shared/errors'
import { draftOf, linesOf } from '../editing/draft'
import { EXPORTS } from '../export/formats'
import type { ReviewService } from '../service'
import { compareReviews } from '../triage/compare'
import { Dismissals } from '../triage/dismissals'
import { findingIn, Triage } from '../triage/triage'
import type { Desktop } from './desktop'
import { saveAs } from './save-as'

const EXTENSIONS = { markdown: 'md', json: 'json', sarif: 'sarif', patch: 'patch', handoff: 'handoff.md' }

export function triageHandlers(service: ReviewService, desktop: Desktop) {
  const dismissals = new Dismissals()
  const stateOf = (review: string) => service.journalOf(review).state
  // A double click must not apply twice from the same starting point.
  const inTurn = pLimit(1)
  const triage = <Value>(review: string, step: (triage: Triage) => Promise<Value>) =>
    inTurn(() => step(new Triage(service.journalOf(review), dismissals, service.analysers)))

  return {
    dismissFinding: ({ review, finding, reason }) => triage(review, (it) => it.dismiss(finding, reason)),
    muteRule: ({ review, finding }) => triage(review, (it) => it.muteRule(finding)),
    restoreFinding: ({ review, finding }) => triage(review, (it) => it.restore(finding)),
    dismissals: () => dismissals.list(),
    forgetDismissal: ({ id }) => dismissals.forget(id),
    async openFinding({ review, finding: id }) {
      const { plan, writtenEdits } = stateOf(review)
      const { file: path, lines } = findingIn(service.journalOf(review), id)
      const file = plan?.files.find((candidate) => candidate.path === path)
      if (!file?.disk)
        throw new CrosscheckError('usage', `${path} was not reviewed from a file, so it cannot be opened.`)
      const now = linesOf(draftOf(file, writtenEdits)).find(({ origin }) => origin >= (lines?.line ?? 1))
      await desktop.openInEditor(file.disk.path, now?.number ?? 1)
    },

    chooseEdit: ({ review, edit, accepted }) => triage(review, (it) => it.chooseEdit(edit, accepted)),
    applyEdits: ({ review }) => triage(review, async (it) => void (await it.write(stateOf(review).edits))),
    undoApply: ({ review }) => triage(review, async (it) => void (await it.write([]))),

    compareReview({ review }) {
      const state = stateOf(review)
      const previous = state.request?.previous
      return previous && service.has(previous) ? compareReviews(stateOf(previous), state) : null
    },
    exportReview: ({ review, format }) => EXPORTS[format](stateOf(review)),
    async saveExport({ review, format }) {
      const state = stateOf(review)
      const text = EXPORTS[format](state)
      const name = (state.plan?.title ?? 'review').replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60)
      const path = await desktop.pickSavePath(`${name}.${EXTENSIONS[format]}`)
      return path === null ? null : saveAs(path, text)
    },
  } satisfies Partial<Handlers>
}
