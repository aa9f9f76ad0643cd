import { summaryOf } from '../../shared/history'
import { ask, setPaused, show, showProblem } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import type { Entry } from './entries'
import { type Group, groupsOf, PAGE } from './groups'
import { forgetReview, loadReview, refreshHistory } from './mirror'
import { FOLDED, useHistory } from './store'
import { useWatched } from './watching'

/** As they stand on the screen. */
const entries = (): Entry[] =>
  groupsOf(useHistory.getState(), useApp.getState(), useWatched.getState().repositories).flatMap((group) =>
    group.isFolded ? [] : group.entries,
  )

export function searchHistory(search: string): void {
  useHistory.setState({ search, lengths: {} })
  void refreshHistory()
}

export function showOlder({ key, entries }: Group): void {
  useHistory.setState(({ lengths }) => ({ lengths: { ...lengths, [key]: entries.length + PAGE } }))
  void refreshHistory()
}

export function setFolded(key: string, isFolded: boolean): void {
  const others = useHistory.getState().folded.filter((other) => other !== key)
  const folded = isFolded ? [...others, key] : others
  useHistory.setState(({ lengths: { [key]: _, ...lengths } }) => ({ folded, lengths }))
  localStorage.setItem(FOLDED, folded.join('\0'))
}

/** Down the list for 1 and up for -1. From a review that is not in it, or none, either leads to the first. */
export function showNeighbour(step: 1 | -1, from = useApp.getState().shown): void {
  const all = entries()
  const at = all.findIndex(({ id }) => id === from)
  const next = all[at < 0 ? 0 : at + step]
  if (next) show(next.id)
}

/** A stored test command is shown before it is run again. */
export async function askToResume(id: string): Promise<void> {
  show(id)
  const review = await loadReview(id)
  if (!review) return
  const { title, canResume } = summaryOf(review)
  const command = review.request?.test?.command
  if (command && canResume) useHistory.setState({ confirming: { kind: 'resume', id, title, command } })
  else await resumeReview(id)
}

export async function resumeReview(review: string): Promise<void> {
  await ask(host.resumeReview({ review }))
}

export function askTo(kind: 'delete' | 'rename', id: string): void {
  const held = useApp.getState().reviews[id]
  const title = (held ? summaryOf(held) : entries().find((entry) => entry.id === id))?.title
  if (title !== undefined) useHistory.setState({ confirming: { kind, id, title } })
}

export async function deleteReview(id: string): Promise<void> {
  const all = entries()
  const at = all.findIndex((entry) => entry.id === id)
  const result = await host.deleteReview({ review: id })
  if (result.ok) {
    if (useApp.getState().shown === id) show((all[at + 1] ?? all[at - 1])?.id ?? null)
    forgetReview(id)
  } else showProblem(result.failure.message)
  await refreshHistory()
  requestAnimationFrame(keepFocusInSidebar)
}

/** A deleted row takes the focus with it, so it goes to the review on show, or else to the search field. */
function keepFocusInSidebar(): void {
  if (document.activeElement !== document.body) return
  const find = (selector: string) => document.querySelector<HTMLElement>(`nav ${selector}`)
  const next = find('.review-row [aria-current="true"]') ?? find('[type="search"]')
  next?.focus()
}

export async function showMenuFor({ id, ending, canResume, isElsewhere, isQueued, isPaused }: Entry): Promise<void> {
  const choice = await ask(
    host.contextMenu([
      { id: 'open', label: 'Open' },
      ...(ending || isQueued ? [] : [{ id: 'pause', label: isPaused ? 'Continue' : 'Pause', enabled: !isElsewhere }]),
      ending
        ? { id: 'resume', label: 'Resume', enabled: canResume }
        : { id: 'stop', label: 'Stop', enabled: !isElsewhere },
      { id: 'rename', label: 'Rename…', enabled: !isElsewhere },
      { id: 'delete', label: 'Delete…', enabled: Boolean(ending) || !isElsewhere },
    ]),
  )
  if (choice === 'open') show(id)
  else if (choice === 'resume') await askToResume(id)
  else if (choice === 'pause') await setPaused(id, !isPaused)
  else if (choice === 'stop') await ask(host.stopReview({ review: id }))
  else if (choice === 'delete' || choice === 'rename') askTo(choice, id)
}
