import { basename } from 'node:path'
import { handoff } from '../engine/export/handoff'
import { patchOf } from '../engine/export/patch'
import { readTextFile } from '../engine/intake/read-file'
import type { ReviewService } from '../engine/service'
import type { Handlers, ModelChoice, OpenedFile } from '../shared/api'
import { CrosscheckError } from '../shared/errors'

const STARTER = 'starter'
const EXPORTS = { handoff, patch: patchOf }

/** Asks the user for a path. Null means that they cancelled. */
export type PickPath = (kind: 'code' | 'model') => Promise<string | null>

export async function openFile(path: string): Promise<OpenedFile> {
  const { text } = await readTextFile(path)
  return { name: basename(path), text }
}

/** The API, with nothing of Electron in it. */
export function createHandlers(service: ReviewService, pickPath: PickPath, firstModel?: string): Handlers {
  let model = firstModel || STARTER
  const choice = (): ModelChoice =>
    model === STARTER
      ? { name: 'Starter model', isStarter: true }
      : { name: basename(model, '.gguf'), isStarter: false }

  return {
    reviews: () => service.reviews(),
    startReview: (request) => ({ review: service.start({ ...request, model }).id }),
    stopReview: ({ review }) => service.stop(review),
    exportReview({ review, format }) {
      const state = service.reviews().find(({ id }) => id === review)
      if (!state) throw new CrosscheckError('usage', 'That review is no longer open. Run it again.')
      return EXPORTS[format](state)
    },
    async pickFile() {
      const path = await pickPath('code')
      return path === null ? null : openFile(path)
    },
    model: choice,
    async chooseModel(source) {
      model = source === 'starter' ? STARTER : ((await pickPath('model')) ?? model)
      return choice()
    },
  }
}
