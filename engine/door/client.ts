import { existsSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { dirname, resolve } from 'node:path'
import { noop } from 'es-toolkit'
import { catalogueEntry } from '../../models/catalogue'
import { dataFolder } from '../../models/home'
import type { ModelLibrary } from '../../models/library/library'
import { CrosscheckError } from '../../shared/errors'
import type { ReviewEvent } from '../../shared/events'
import { fold } from '../../shared/fold'
import type { ReviewRequest } from '../../shared/request'
import { ENDPOINT, NO_MODEL, STARTER } from '../../shared/settings'
import { emptyReview, type ReviewState } from '../../shared/state'
import { isPrivateFolder, socketPath } from './address'
import { DOOR_VERSION, FromApp, receive, send } from './messages'

/** An app that is frozen, or paused in a debugger, still accepts connections. */
const GREETING_MS = 5000

/** A review that is under way, in this process or in the app. */
export interface StartedReview {
  /** Follows it to its end. */
  finish(onEvent: (event: ReviewEvent) => void, signal: AbortSignal): Promise<ReviewState>
  /** Applies its edits, in a way that the window can undo. Gives how many files changed. */
  write(): Promise<number>
  close(): Promise<void>
}

/** The request as the app must have it to do what this process would; null if only this process can do that. */
export function requestForApp(request: ReviewRequest, library: Pick<ModelLibrary, 'inUse' | 'hasOwnEndpoint'>) {
  const { test, input, ...rest } = request
  const model = request.model ?? library.inUse ?? NO_MODEL
  // The test command, `gh` and a server's key all depend on this shell's environment.
  if (test || (input.kind === 'git' && input.target.kind === 'pr')) return null
  if (model === ENDPOINT && library.hasOwnEndpoint) return null

  const isId = [ENDPOINT, NO_MODEL, STARTER].includes(model) || model.startsWith('hf:') || catalogueEntry(model)
  const cwd = resolve(input.kind === 'paste' ? '.' : (input.cwd ?? '.'))
  return {
    ...rest,
    input: input.kind === 'paste' ? input : { ...input, cwd },
    root: rest.root && resolve(input.kind === 'paths' ? cwd : '.', rest.root),
    model: isId ? model : resolve(model),
  }
}

/** Null if there is no app of this version, or it will not take the review. Nothing has been started then. */
export async function handToApp(
  request: NonNullable<ReturnType<typeof requestForApp>>,
  signal: AbortSignal,
): Promise<StartedReview | null> {
  const path = existsSync(dataFolder()) && socketPath(dataFolder())
  if (!path || !isPrivateFolder(dirname(path))) return null
  const socket = connect(path).on('error', noop)
  const messages = receive(socket, FromApp)
  const hangUp = () => socket.destroy()
  const next = async () => (await messages.next().catch(noop))?.value

  signal.addEventListener('abort', hangUp)
  const timer = setTimeout(hangUp, GREETING_MS)
  const hello = await next()
  clearTimeout(timer)
  if (hello?.type === 'hello' && hello.version === DOOR_VERSION) {
    send(socket, { type: 'review', version: DOOR_VERSION, request })
  } else hangUp()
  const first = await next()
  signal.removeEventListener('abort', hangUp)
  if (first?.type === 'event') return reviewInApp(socket, messages, first.event)
  hangUp()
  return null
}

function reviewInApp(socket: Socket, messages: AsyncGenerator<FromApp, void>, started: ReviewEvent): StartedReview {
  async function next(): Promise<FromApp | undefined> {
    const { value } = await messages.next().catch((cause: unknown) => {
      const message = 'The Crosscheck app sent something that this command cannot read. Quit it, and try again.'
      throw new CrosscheckError('internal', message, { cause })
    })
    if (value?.type === 'failed') throw new CrosscheckError(value.failure.code, value.failure.message)
    return value ?? undefined
  }

  return {
    async finish(onEvent, signal) {
      let state = fold(emptyReview(started.review), [started])
      onEvent(started)
      const stop = () => send(socket, { type: 'stop' })
      signal.addEventListener('abort', stop)
      while (!state.ending) {
        const message = await next()
        if (message?.type === 'event') {
          state = fold(state, [message.event])
          onEvent(message.event)
        } else {
          const remedy = 'Run the command again, or resume the review in the app.'
          throw new CrosscheckError('internal', `The Crosscheck app closed in the middle of the review. ${remedy}`)
        }
      }
      signal.removeEventListener('abort', stop)
      return state
    },
    async write() {
      send(socket, { type: 'write' })
      for (let message = await next(); message; message = await next()) {
        if (message.type === 'written') return message.files
      }
      const remedy = 'Check the files, which have either all of the edits or none.'
      throw new CrosscheckError('internal', `The Crosscheck app closed before it confirmed the writing. ${remedy}`)
    },
    close: async () => void socket.destroy(),
  }
}
