import { resolve } from 'node:path'
import type { Handlers } from '../../../shared/api'
import { CrosscheckError } from '../../../shared/errors'
import { fullPathsIn } from '../../../shared/pasted-place'
import type { ReviewRequest } from '../../../shared/request'
import { expandPath } from '../../intake/pasted-place'
import type { ReviewService } from '../service'
import type { Desktop } from './desktop'
import type { Inputs } from './inputs'
import { previewReview } from './preview'

const REACH = {
  sandboxed: 'in the sandbox, with no network',
  free: 'with your permissions, and nothing keeps it from your files or the network',
}

const confirmTest = (desktop: Desktop, { command, cwd }: NonNullable<ReviewRequest['test']>, isSandboxed = false) =>
  desktop.confirm(
    'Run this test command on code that the model has written?',
    `${command}\n\nIt runs in a copy of ${cwd}, before and after each revision. That runs model-written code ` +
      `${isSandboxed ? REACH.sandboxed : REACH.free}.`,
  )

export function inputHandlers(service: ReviewService, desktop: Desktop, inputs: Inputs) {
  let previewing: AbortController | undefined
  return {
    async startReview(asked) {
      const request = inputs.requestOf(asked)
      if (request.test && !(await confirmTest(desktop, request.test, request.prove))) return null
      return { review: service.start(request).id }
    },
    async previewReview(asked) {
      previewing?.abort()
      previewing = new AbortController()
      const { signal } = previewing
      try {
        return await previewReview(inputs.requestOf(asked), service, signal)
      } catch (error) {
        if (signal.aborted) return null
        throw error
      }
    },
    async pickInputs(kind) {
      const paths = await desktop.pickInputs(kind)
      if (!paths[0]) return null
      return kind === 'repository' ? inputs.openRepository(paths[0]) : inputs.open(paths)
    },
    async openPastedPaths({ text }) {
      const paths = fullPathsIn(text).map((path) => resolve(expandPath(path)))
      if (paths.length === 0) throw new CrosscheckError('usage', 'That is no full path. Choose the file with Open.')
      // The page may name no file by itself, so nothing is looked at before the user has agreed.
      const agreed = await desktop.confirm('Open this for review?', paths.join('\n'))
      return agreed ? inputs.open(paths) : null
    },
    joinSelections: (grants) => inputs.join(grants),
    removeFromSelection: ({ grant, index }) => inputs.remove(grant, index),
    reopenInputs: async ({ review }) => inputs.reopen(await service.open(review)),
  } satisfies Partial<Handlers>
}
