import { uniq } from 'es-toolkit'
import { throttle } from 'es-toolkit/compat'
import { ask, showProblem } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { BLANK_DRAFT, wouldBeLost } from './draft'

const SAVE_EVERY_MS = 1000

/** Brings back the drafts that the host has kept, and has it keep them from then on. */
export async function keepDrafts(): Promise<void> {
  const kept = await ask(host.keptDrafts())
  // What could not be read must not be written over.
  if (!kept) return

  let hasFailed = false
  const save = throttle(
    async () => {
      const { draft, setAside } = useApp.getState()
      const result = await host.keepDrafts([draft, ...setAside])
      if (!result.ok && !hasFailed) showProblem(`Your draft is not being saved. ${result.failure.message}`)
      hasFailed = !result.ok
    },
    SAVE_EVERY_MS,
    { leading: false },
  )

  const { draft: typed } = useApp.getState()
  // The user may have been quicker than the host.
  const [draft = typed, ...rest] = typed === BLANK_DRAFT ? kept.drafts : [typed, ...kept.drafts]
  useApp.setState({ draft, setAside: rest.filter((other) => wouldBeLost(other, draft)) })
  if (typed !== BLANK_DRAFT) void save()
  if (kept.missing.length > 0)
    showProblem(`No longer there, and so left out of your draft: ${uniq(kept.missing).join(', ')}`)

  useApp.subscribe(({ draft, setAside }, before) => {
    if (draft !== before.draft || setAside !== before.setAside) void save()
  })
  for (const type of ['blur', 'beforeunload']) window.addEventListener(type, () => void save.flush())
}
