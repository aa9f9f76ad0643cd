import type { Command, OpenedFile, Result } from '../../shared/api'
import type { ReviewEvent } from '../../shared/events'
import type { ReviewState } from '../../shared/state'
import { type Draft, draftOf, requestOf } from '../compose/draft'
import { host } from './host'
import { foldReviews, useApp } from './store'

const { getState, setState } = useApp

export const showProblem = (problem: string | null): void => setState({ problem })

/** Undefined when the call failed, which the user is then told. */
async function ask<Value>(call: Promise<Result<Value>>): Promise<Value | undefined> {
  const result = await call
  if (result.ok) return result.value
  showProblem(result.failure.message)
  return undefined
}

export const show = (review: string | null): void => setState({ shown: review, problem: null })

export const changeDraft = (change: Partial<Draft>): void =>
  setState(({ draft }) => ({ draft: { ...draft, ...change } }))

/** Text that has not been reviewed yet stays in the editor. */
export function newReview(): void {
  const { draft, reviews } = getState()
  const isReviewed = Object.values(reviews).some(({ request }) => request && draftOf(request).text === draft.text)
  if (isReviewed) changeDraft({ text: '', name: null, task: '' })
  show(null)
}

export function editAgain({ request }: ReviewState): void {
  if (request) changeDraft(draftOf(request))
  show(null)
}

export function openInEditor(file: OpenedFile | null | undefined): void {
  if (!file) return
  changeDraft(file)
  show(null)
}

export const pickFile = async (): Promise<void> => openInEditor(await ask(host.pickFile()))

export async function dropFiles([file, ...others]: readonly File[]): Promise<void> {
  if (others.length) showProblem('A review reads one file. Drop them one at a time.')
  else if (file) openInEditor(await ask(host.readDroppedFile(file)))
}

let isStarting = false

export async function startReview(): Promise<void> {
  const { shown, draft } = getState()
  if (shown !== null || !draft.text || isStarting) return
  isStarting = true
  try {
    const started = await ask(host.startReview(requestOf(draft)))
    if (started) show(started.review)
  } finally {
    isStarting = false
  }
}

export async function stopReview(): Promise<void> {
  const review = getState().shown
  if (review) await ask(host.stopReview({ review }))
}

export async function chooseModel(source: 'starter' | 'file'): Promise<void> {
  const model = await ask(host.chooseModel(source))
  if (model) setState({ model })
}

export const exportReview = (review: string, format: 'handoff' | 'patch') => ask(host.exportReview({ review, format }))

const COMMANDS: Record<Command, () => unknown> = {
  'new-review': newReview,
  'open-file': pickFile,
  'open-model': () => chooseModel('file'),
  'start-review': startReview,
  'stop-review': stopReview,
}

/** Listens before it asks for the state, so no event falls between the two; the fold skips those seen twice. */
export async function connect(): Promise<void> {
  let early: ReviewEvent[] | null = []
  host.onCommand((command) => COMMANDS[command]())
  host.onEvents((events) => {
    if (early) early.push(...events)
    else setState(({ reviews }) => ({ reviews: foldReviews(reviews, events) }))
  })

  const [known = [], model = null] = await Promise.all([ask(host.reviews()), ask(host.model())])
  const reviews = foldReviews(Object.fromEntries(known.map((review) => [review.id, review])), early)
  early = null
  setState({ reviews, model, shown: known.at(-1)?.id ?? null })
}
