import { resolve } from 'node:path'
import type { ReviewRequest } from '../../shared/request'
import { NO_MODEL } from '../../shared/settings'
import type { Plan } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import type { History } from './history'

const LATEST_REVIEWS = 200

/** What was asked about which code, whatever the model and the effort. Two pastes are never known to be the same code. */
function subjectOf({ input, root, task, domain, agents, exclude, model }: ReviewRequest, title: string): string | null {
  if (input.kind === 'paste') return null
  const what =
    input.kind === 'git'
      ? [input.cwd, input.target, input.paths]
      : input.paths.map((path) => resolve(input.cwd ?? '.', path))
  return JSON.stringify([title, what, root, task, domain, agents, exclude, model === NO_MODEL])
}

/** The review that the request names, or else the latest finished one of the same thing. */
export async function findEarlier(
  history: History,
  open: (id: string) => Promise<ReviewState>,
  request: ReviewRequest,
  plan: Plan,
): Promise<ReviewState | null> {
  if (request.previous) return open(request.previous)
  const subject = subjectOf(request, plan.title)
  const isSame = ({ id, subject: title, ending }: ReturnType<History['list']>[number]) => {
    const [first] = title === plan.title && ending?.kind === 'done' ? history.events(id, 0, 1) : []
    return first?.type === 'started' && subjectOf(first.request, plan.title) === subject
  }
  const latest = subject && history.list('', LATEST_REVIEWS).find(isSame)
  const before = latest ? await open(latest.id) : null
  // After a commit, what is uncommitted is another change.
  return plan.mode === 'local-review' && before?.plan?.base !== plan.base ? null : before
}
