import { whyNoSandbox } from '../../../platform/sandbox/self-test'
import type { Handlers } from '../../../shared/api'
import { CrosscheckError } from '../../../shared/errors'
import { titleOf } from '../../../shared/history'
import { comparisonOf } from '../../../shared/state'
import { EXPORTS } from '../../export/formats'
import { compareReviews } from '../../triage/compare'
import { regressionTestOf, saveBesideCode } from '../../triage/save-reproduction'
import { findingIn } from '../../triage/triage'
import { draftOf, linesOf } from '../../workspace/draft'
import type { ReviewService } from '../service'
import type { Desktop } from './desktop'
import { saveAs } from './save-as'

const EXTENSIONS = { markdown: 'md', json: 'json', sarif: 'sarif', patch: 'patch', handoff: 'handoff.md' }

export function triageHandlers(service: ReviewService, desktop: Desktop) {
  return {
    dismissFinding: ({ review, finding, reason, team }) =>
      service.triage(review, (it) => it.dismiss(finding, reason, team)),
    muteRule: ({ review, finding }) => service.triage(review, (it) => it.muteRule(finding)),
    restoreFinding: ({ review, finding }) => service.triage(review, (it) => it.restore(finding)),
    unrestoreFinding: ({ review, finding }) => service.triage(review, (it) => it.unrestore(finding)),
    dismissals: () => service.dismissals.list(),
    forgetDismissal: ({ id }) => service.dismissals.forget(id),
    async openFinding({ review, finding: id }) {
      const state = await service.open(review)
      const { plan, writtenEdits } = state
      const { file: path, lines } = findingIn(state, id)
      const file = plan?.files.find((candidate) => candidate.path === path)
      if (!file?.disk)
        throw new CrosscheckError('usage', `${path} was not reviewed from a file, so it cannot be opened.`)
      const now = linesOf(draftOf(file, writtenEdits)).find(({ origin }) => origin >= (lines?.line ?? 1))
      await desktop.openInEditor(file.disk.path, now?.number ?? 1)
    },

    whyNoSandbox,
    askFinding: (asking) => service.ask(asking),
    proveFinding: ({ review, finding }) => service.prove(review, finding),
    async saveReproduction({ review, finding }) {
      const state = await service.open(review)
      const { folder, name, text } = await regressionTestOf(state, findingIn(state, finding))
      if (folder) return saveBesideCode(folder, name, text).then(() => name)
      const path = await desktop.pickSavePath(name)
      return path === null ? null : saveAs(path, text)
    },

    chooseEdit: ({ review, edit, accepted }) => service.triage(review, (it) => it.chooseEdit(edit, accepted)),
    applyEdits: ({ review }) => service.triage(review, async (it) => void (await it.apply())),
    undoApply: ({ review }) => service.triage(review, async (it) => void (await it.write([]))),

    async compareReview({ review }) {
      const state = await service.open(review)
      if (state.compared) return comparisonOf(state, state.compared)
      const previous = state.request?.previous
      return previous && service.has(previous) ? compareReviews(await service.open(previous), state) : null
    },
    exportReview: async ({ review, format }) => EXPORTS[format](await service.open(review)),
    async saveExport({ review, format }) {
      const state = await service.open(review)
      const text = EXPORTS[format](state)
      const name = titleOf(state)
        .replace(/[^\p{L}\p{N}._-]+/gu, '-')
        .slice(0, 60)
      const path = await desktop.pickSavePath(`${name}.${EXTENSIONS[format]}`)
      return path === null ? null : saveAs(path, text)
    },
  } satisfies Partial<Handlers>
}
