import type { ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { host } from '../app/host'
import { replaceDraft } from './actions'
import { draftOf, inputOf } from './draft'

/** Puts a review's inputs and settings back in the composer, to be compared with it. A paste comes back revised. */
export async function reviewAgain({ id, request, passes }: ReviewState): Promise<void> {
  const opened = await ask(host.reopenInputs({ review: id }))
  if (!request || !opened || opened.kind === 'model') return
  const { agents, language, testCommand, only, exclude, ...settings } = draftOf(request)
  replaceDraft({
    ...settings,
    ...inputOf(opened),
    agents,
    language,
    testCommand,
    only,
    exclude,
    usesProject: request.root !== undefined,
    // One that never began has nothing to compare with.
    previous: passes.length ? id : (request.previous ?? null),
  })
}
