import type { Opened } from '../../shared/api/inputs'
import { ask, changeDraft, show, showPanel } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { hasInput, inputOf, NO_INPUT, requestOf } from './draft'

export function open(opened: Opened | null | undefined): void {
  if (!opened) return
  if (opened.kind === 'model') showPanel('models')
  else {
    changeDraft(inputOf(opened))
    show(null)
  }
}

export const pickInputs = async (kind: 'files' | 'repository'): Promise<void> => open(await ask(host.pickInputs(kind)))

export const openPastedPaths = async (text: string): Promise<void> => open(await ask(host.openPastedPaths({ text })))

export const dropFiles = async (files: File[]): Promise<void> => open(await ask(host.openDropped(files)))

export const clearInput = (): void => changeDraft(NO_INPUT)

/** A file becomes a paste once it is edited, and loses its name and language once none of it is left. */
export function editText(text: string, isReplaced: boolean): void {
  const detached = useApp.getState().draft.selection && { selection: null, project: null, usesProject: false }
  changeDraft({ text, ...detached, ...(isReplaced && { name: null, language: null }) })
}

let isStarting = false

export async function startReview(): Promise<void> {
  const { shown, panel, draft } = useApp.getState()
  if (shown !== null || panel || !hasInput(draft) || isStarting) return
  isStarting = true
  try {
    const started = await ask(host.startReview(requestOf(draft)))
    if (!started) return
    show(started.review)
    // The review holds the input now, and gives it back to be reviewed again.
    if (useApp.getState().draft === draft) changeDraft({ ...NO_INPUT, task: '' })
  } finally {
    isStarting = false
  }
}

/** Before the page is first drawn, since a drop on the Dock may be what opened the window. */
export function listenForInputs(): void {
  host.on('opened', open)
  host.on('command', (command) => {
    if (command === 'open-file') void pickInputs('files')
    if (command === 'open-repository') void pickInputs('repository')
  })
}
