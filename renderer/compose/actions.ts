import type { Opened } from '../../shared/api/inputs'
import { ask, changeDraft, show, showPanel } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'
import { type Draft, hasInput, inputOf, NO_INPUT, requestOf, wouldBeLost } from './draft'
import { keepDrafts } from './keeping'

/** What the composer held is set aside, and can be brought back. */
export function replaceDraft(change: Partial<Draft>): void {
  useApp.setState(({ draft, setAside }) => {
    const next = { ...draft, ...change }
    const others = setAside.filter((other) => wouldBeLost(other, next))
    return { draft: next, setAside: wouldBeLost(draft, next) ? [draft, ...others] : others }
  })
  show(null)
}

export const discardDraft = (draft: Draft): void =>
  useApp.setState(({ setAside }) => ({ setAside: setAside.filter((other) => other !== draft) }))

export function open(opened: Opened | null | undefined): void {
  if (opened?.kind === 'model') showPanel('models')
  else if (opened) replaceDraft(inputOf(opened))
}

/** The same draft with other files. Leave to read one project is no leave to read another. */
function reselect(opened: Opened | undefined): void {
  if (opened?.kind !== 'chosen') return
  const { agents, testCommand, previous, project, usesProject } = useApp.getState().draft
  const isSameProject = project?.folder === opened.project?.folder
  changeDraft({ ...inputOf(opened), agents, testCommand, previous, ...(isSameProject && { usesProject }) })
  show(null)
}

/** Each change of the selection starts from the outcome of the last. */
let lastChange: Promise<unknown> = Promise.resolve()
function inTurn(change: () => Promise<void>): Promise<void> {
  const done = lastChange.then(change)
  lastChange = done.catch(reportError)
  return done
}

/** Files join those that are chosen. A repository stands alone. */
const add = (opened: Opened | null | undefined): Promise<void> =>
  inTurn(async () => {
    const { selection } = useApp.getState().draft
    if (opened?.kind !== 'chosen' || opened.selection.repository || !selection || selection.repository) open(opened)
    else reselect(await ask(host.joinSelections([selection.grant, opened.selection.grant])))
  })

export const removeFromSelection = (grant: string, index: number): Promise<void> =>
  inTurn(async () => {
    if (useApp.getState().draft.selection?.grant !== grant) return
    const rest = await ask(host.removeFromSelection({ grant, index }))
    if (rest === null) clearInput()
    else reselect(rest)
  })

export const pickInputs = async (kind: 'files' | 'repository'): Promise<void> => open(await ask(host.pickInputs(kind)))

export const addFiles = async (): Promise<void> => add(await ask(host.pickInputs('files')))

export async function openPastedPaths(text: string): Promise<void> {
  const opened = await ask(host.openPastedPaths({ text }))
  if (opened) clearInput()
  open(opened)
}

export const dropFiles = async (files: File[]): Promise<void> => add(await ask(host.openDropped(files)))

export const clearInput = (): void => changeDraft(NO_INPUT)

/** A file becomes a paste once it is edited, and loses its name and language once none of it is left. */
export function editText(text: string, isReplaced: boolean): void {
  const detached = useApp.getState().draft.selection && { selection: null, project: null, usesProject: false }
  changeDraft({ text, ...detached, ...(isReplaced && { name: null, language: null }) })
}

let isStarting = false

export async function startReview(): Promise<void> {
  const { draft } = useApp.getState()
  if (!hasInput(draft) || isStarting) return
  isStarting = true
  try {
    const started = await ask(host.startReview(requestOf(draft)))
    if (!started) return
    const { shown, panel } = useApp.getState()
    if (shown === null && !panel) show(started.review)
    // The review holds the input now, and gives it back to be reviewed again.
    if (useApp.getState().draft === draft) changeDraft({ ...NO_INPUT, task: '' })
  } finally {
    isStarting = false
  }
}

/** Before the page is first drawn, since a drop on the Dock may be what opened the window. */
export function listenForInputs(): void {
  lastChange = keepDrafts()
  host.on('opened', add)
  host.on('command', (command) => {
    if (command === 'open-file') void pickInputs('files')
    if (command === 'open-repository') void pickInputs('repository')
  })
}
