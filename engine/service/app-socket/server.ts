import { once } from 'node:events'
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname } from 'node:path'
import { attempt, noop, once as onlyOnce } from 'es-toolkit'
import { z } from 'zod'
import type { ModelLibrary } from '../../../models/library/library'
import { dataFolder } from '../../../platform/data-folder'
import { tryFileLock } from '../../../platform/file-lock'
import { Asking } from '../../../shared/api/triage'
import { CrosscheckError, toFailure } from '../../../shared/errors'
import { ENDPOINT } from '../../../shared/settings'
import { answer } from '../answer'
import type { ReviewService } from '../service'
import { isPrivateFolder, socketPath } from './address'
import { connectionOver, Dismissing, HandedRequest, PROTOCOL_VERSION } from './protocol'

export interface CommandServer {
  /** Hangs up on the commands that are waiting, and leaves their reviews to the service. */
  close(): Promise<void>
}

const SHUT: CommandServer = { close: async () => {} }

/**
 * Lets `crosscheck review` hand its reviews to this process. Never rejects: where the socket cannot open, or another
 * process has it, the app works as before and the command runs its reviews itself.
 */
export async function serveCommands(
  service: ReviewService,
  library: Pick<ModelLibrary, 'hasOwnEndpoint'>,
  { onReview }: { onReview?: (id: string) => void } = {},
): Promise<CommandServer> {
  const sockets = new Set<Socket>()

  function attend(socket: Socket): void {
    const command = connectionOver(socket)
    const meansAnotherServer = (model?: string) => model === ENDPOINT && library.hasOwnEndpoint
    const askAbout = (asking: Asking) => {
      if (meansAnotherServer(asking.model)) return null
      const stop = command.onDispose(() => attempt(() => service.stop(asking.review)))
      return service.ask(asking).finally(() => stop.dispose())
    }
    const dismiss = ({ review, finding, reason, team }: z.infer<typeof Dismissing>) =>
      service.triage(review, (it) => it.dismiss(finding, reason, team)).then(() => true)
    const start = onlyOnce((request: z.infer<typeof HandedRequest>) => {
      if (meansAnotherServer(request.model)) {
        throw new CrosscheckError('usage', 'The command means the saved server, and the app would use another.')
      }
      const { id, done } = service.start(request)
      const send = async (event: unknown) => command.sendNotification('event', event)
      for (const event of service.events(id)) send(event).catch(noop)
      const unsubscribe = service.subscribe((event) => event.review === id && send(event).catch(noop))
      command.onRequest('stop', () => service.stop(id))
      command.onRequest('write', (): unknown =>
        answer(z.void(), () => done.then(() => service.triage(id, (it) => it.apply())), undefined),
      )
      command.onDispose(() => {
        unsubscribe()
        if (server.listening) attempt(() => service.stop(id))
      })
      onReview?.(id)
      return id
    })
    command.onRequest('version', () => PROTOCOL_VERSION)
    command.onRequest('review', (request: unknown): unknown => answer(HandedRequest, start, request))
    command.onRequest('ask', (asking: unknown): unknown => answer(Asking, askAbout, asking))
    command.onRequest('dismiss', (dismissing: unknown): unknown => answer(Dismissing, dismiss, dismissing))
    command.listen()
  }

  const server = createServer((socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)))
    attend(socket)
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
