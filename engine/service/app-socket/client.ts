import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, resolve } from 'node:path'
import { Readable } from 'node:stream'
import { noop } from 'es-toolkit'
import { z } from 'zod'
import { catalogueEntry } from '../../../models/catalogue'
import type { ModelLibrary } from '../../../models/library/library'
import { dataFolder } from '../../../platform/data-folder'
import { CrosscheckError, Failure } from '../../../shared/errors'
import { ReviewEvent } from '../../../shared/events'
import { foldInPlace } from '../../../shared/fold'
import type { ReviewRequest } from '../../../shared/request'
import { ENDPOINT, NO_MODEL, STARTER } from '../../../shared/settings'
import { emptyReview, type ReviewState } from '../../../shared/state'
import { isPrivateFolder, socketPath } from './address'
import { connectionOver, PROTOCOL_VERSION } from './protocol'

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

type Choices = Pick<ModelLibrary, 'inUse' | 'hasOwnEndpoint' | 'loadsAnyway'>

/** The model as the app must be told it; null if this process has a say in it, such as a server's key. */
export function modelForApp(named: string | undefined, library: Choices): string | null {
  const model = named ?? library.inUse ?? NO_MODEL
  if (library.loadsAnyway || (model === ENDPOINT && library.hasOwnEndpoint)) return null
  const isId = [ENDPOINT, NO_MODEL, STARTER].includes(model) || model.startsWith('hf:') || catalogueEntry(model)
  return isId ? model : resolve(model)
}

/** The request as the app must have it to do what this process would; null if only this process can do that. */
export function requestForApp(request: ReviewRequest, library: Choices) {
  const { test, input, ...rest } = request
  const model = modelForApp(request.model, library)
  // The test command and `gh` depend on this shell's environment.
  if (!model || test || (input.kind === 'git' && input.target.kind === 'pr')) return null
  const cwd = resolve(input.kind === 'paste' ? '.' : (input.cwd ?? '.'))
  return {
    ...rest,
    input: input.kind === 'paste' ? input : { ...input, cwd },
    root: rest.root && resolve(input.kind === 'paths' ? cwd : '.', rest.root),
    model,
  }
}

const resultOf = <Value>(value: z.ZodType<Value>) =>
  z.union([z.object({ ok: z.literal(true), value }), z.object({ ok: z.literal(false), failure: Failure })])

const appClosed = (when: string, remedy: string) =>
  new CrosscheckError('internal', `The Crosscheck app closed ${when}. ${remedy}`)

/** Null if there is no app of this version. Until `settle` is called, an abort hangs up. */
async function reachApp(signal: AbortSignal) {
  const path = existsSync(dataFolder()) && socketPath(dataFolder())
  if (!path || !isPrivateFolder(dirname(path))) return null
  const socket = connect(path)
  const app = connectionOver(socket)
  const settle = () => signal.removeEventListener('abort', hangUp)
  function hangUp() {
    settle()
    socket.destroy()
  }
  app.listen()
  const ask = async (method: string, ...argument: unknown[]): Promise<unknown> => app.sendRequest(method, ...argument)

  signal.addEventListener('abort', hangUp)
  const timer = setTimeout(hangUp, GREETING_MS)
  const version = await ask('version').catch(noop)
  clearTimeout(timer)
  if (version === PROTOCOL_VERSION) return { app, ask, hangUp, settle }
  hangUp()
  return null
}

/** Has the app do something to a review that has ended, so that its window shows it. Null if no app did. */
export async function inApp<Value>(
  method: 'ask' | 'dismiss',
  argument: unknown,
  value: z.ZodType<Value>,
  signal: AbortSignal,
): Promise<Value | null> {
  const reached = await reachApp(signal)
  if (!reached) return null
  const answer = await reached.ask(method, argument).catch(noop).finally(reached.hangUp)
  signal.throwIfAborted()
  if (!answer) throw appClosed('before it answered', 'Run the command again.')
  const result = resultOf(value.nullable()).parse(answer)
  if (result.ok) return result.value
  throw new CrosscheckError(result.failure.code, result.failure.message)
}

/** Null if there is no app of this version, or it will not take the review. Nothing has been started then. */
export async function handToApp(
  request: NonNullable<ReturnType<typeof requestForApp>>,
  signal: AbortSignal,
): Promise<StartedReview | null> {
  const reached = await reachApp(signal)
  if (!reached) return null
  const { app, ask, hangUp } = reached
  // Kept from the start, since the first of them come before the answer to `review`.
  const events = new Readable({ objectMode: true, read: noop })
  app.onNotification('event', (event: unknown) => void events.push(event))
  app.onDispose(() => events.push(null))
  const taken = resultOf(z.string()).safeParse(await ask('review', request).catch(noop)).data
  reached.settle()
  if (!taken?.ok) {
    hangUp()
    return null
  }

  return {
    async finish(onEvent, signal) {
      const state = emptyReview(taken.value)
      signal.addEventListener('abort', () => ask('stop').catch(noop))
      for await (const message of events.iterator({ destroyOnReturn: false })) {
        const event = ReviewEvent.parse(message)
        foldInPlace(state, [event])
        onEvent(event)
        if (state.ending) return state
      }
      throw appClosed('in the middle of the review', 'Run the command again, or resume the review in the app.')
    },
    async write() {
      const answer = await ask('write').catch(() => {
        throw appClosed(
          'before it confirmed the writing',
          'Check the files, which have either all of the edits or none.',
        )
      })
      const written = resultOf(z.int()).parse(answer)
      if (written.ok) return written.value
      throw new CrosscheckError(written.failure.code, written.failure.message)
    },
    close: async () => hangUp(),
  }
}
