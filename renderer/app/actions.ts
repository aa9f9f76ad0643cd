import type { Result } from '../../shared/api'
import type { Command, Panel } from '../../shared/api/desktop'
import type { Draft } from '../compose/draft'
import { mirrorReviews } from '../sidebar/mirror'
import { host } from './host'
import { useApp } from './store'

const { getState, setState } = useApp

export const showProblem = (problem: string | null): void => setState({ problem })

/** Undefined when the call failed, which the user is then told. */
export async function ask<Value>(call: Promise<Result<Value>>): Promise<Value | undefined> {
  const result = await call
  if (result.ok) return result.value
  showProblem(result.failure.message)
  return undefined
}

export const show = (review: string | null): void => setState({ shown: review, panel: null, problem: null })

export function showPanel(panel: Panel): void {
  setState({ panel, problem: null })
  // The settings could not be read. Asking again either mends that or says why the screen is empty.
  if (!getState().library) void refreshLibrary()
  // A review, or the command, may have checked a model since.
  if (panel === 'models') void ask(host.modelChecks()).then((checks) => checks && setState({ checks }))
}

export async function refreshLibrary(): Promise<void> {
  const library = await ask(host.library())
  if (library) setState({ library })
}

export const changeDraft = (change: Partial<Draft>): void =>
  setState(({ draft }) => ({ draft: { ...draft, ...change } }))

/** Text that has not been reviewed yet stays in the editor. */
export const newReview = (): void => show(null)

export async function showSample(): Promise<void> {
  const review = await ask(host.startSample())
  if (review) show(review)
}

export async function stopReview(): Promise<void> {
  const review = getState().shown
  if (review) await ask(host.stopReview({ review }))
}

export const setPaused = (review: string, paused: boolean) => ask(host.pauseReview({ review, paused }))

export async function openModel(kind: 'file' | 'folder'): Promise<void> {
  showPanel('models')
  await ask(host.openModel(kind))
}

const COMMANDS: Partial<Record<Command, () => unknown>> = {
  'new-review': newReview,
  'open-model': () => openModel('file'),
  'show-models': () => showPanel('models'),
  'show-settings': () => showPanel('settings'),
  'show-diagnostics': () => showPanel('diagnostics'),
}

export async function connect(): Promise<void> {
  host.on('command', (command) => COMMANDS[command]?.())
  host.on('library', (library) => setState({ library }))
  host.on('checks', (checks) => setState({ checks }))

  // The command, or another app, may have changed the models while the user was away.
  window.addEventListener('focus', refreshLibrary)
  // Not awaited: looking for models on a slow disk must not hold up the reviews.
  void refreshLibrary()
  await mirrorReviews()
}
