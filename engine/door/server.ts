import { once } from 'node:events'
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname } from 'node:path'
import { noop } from 'es-toolkit'
import { tryFileLock } from '../../models/custody/file-lock'
import { dataFolder } from '../../models/home'
import type { ModelLibrary } from '../../models/library/library'
import { CrosscheckError, toFailure } from '../../shared/errors'
import type { ReviewEvent } from '../../shared/events'
import { ENDPOINT } from '../../shared/settings'
import type { ReviewService } from '../service'
import { Dismissals } from '../triage/dismissals'
import { Triage } from '../triage/triage'
import { isPrivateFolder, socketPath } from './address'
import { DOOR_VERSION, FromCommand, receive, send } from './messages'

export interface Door {
  /** Hangs up on the commands that are waiting, and leaves their reviews to the service. */
  close(): Promise<void>
}

const SHUT: Door = { close: async () => {} }

/**
 * Lets `crosscheck review` hand its reviews to this process. Never rejects: where the door cannot open, or another
 * process has it, the app works as before and the command runs its reviews itself.
 */
export async function openDoor(
  service: ReviewService,
  library: Pick<ModelLibrary, 'hasOwnEndpoint'>,
  { onReview }: { onReview?: (id: string) => void } = {},
): Promise<Door> {
  const sockets = new Set<Socket>()

  async function attend(socket: Socket): Promise<void> {
    const messages = receive(socket, FromCommand)
    send(socket, { type: 'hello', version: DOOR_VERSION })
    const { value: first } = await messages.next()
    if (first?.type !== 'review') return
    // The command means the saved server, and this process would use another, or another key.
    if (first.request.model === ENDPOINT && library.hasOwnEndpoint) return

    let relay: (event: ReviewEvent) => void = (event) => send(socket, { type: 'event', event })
    const unsubscribe = service.subscribe((event) => relay(event))
    socket.once('close', unsubscribe)
    // `start` emits before it returns the id, and nothing else can emit meanwhile.
    const { id, done } = service.start(first.request)
    relay = (event) => event.review === id && send(socket, { type: 'event', event })
    onReview?.(id)
    try {
      for await (const { type } of messages) {
        if (type === 'stop') service.stop(id)
        if (type === 'write') {
          const files = await new Triage(service.journalOf(id), new Dismissals(), service.analysers).write(
            (await done).edits,
          )
          send(socket, { type: 'written', files })
        }
      }
    } finally {
      if (server.listening) service.stop(id)
    }
  }

  const server = createServer((socket) => {
    sockets.add(socket)
    socket.on('error', noop).once('close', () => sockets.delete(socket))
    void attend(socket)
      .catch((error: unknown) => send(socket, { type: 'failed', failure: toFailure(error) }))
      .then(() => socket.destroySoon())
  })

  let unlock: (() => void) | undefined
  try {
    const path = prepareFolder()
    // The kernel frees the lock when its holder dies, so a socket that is there without it is stale.
    unlock = tryFileLock(`${path}.lock`)
    if (!unlock) return SHUT
    rmSync(path, { force: true })
    await once(server.listen(path), 'listening')
    chmodSync(path, 0o600)
  } catch (error) {
    server.close()
    unlock?.()
    console.error(`The crosscheck command cannot hand its reviews to this app. ${toFailure(error).message}`)
    return SHUT
  }

  return {
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      for (const socket of sockets) socket.destroy()
      await closed
      unlock()
    },
  }
}

function prepareFolder(): string {
  mkdirSync(dataFolder(), { recursive: true })
  const path = socketPath(dataFolder())
  const folder = dirname(path)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (isPrivateFolder(folder)) return path
  throw new CrosscheckError('storage', `${folder} is not yours alone. Remove it, and open the app again.`)
}
