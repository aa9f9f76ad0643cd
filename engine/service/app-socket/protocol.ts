import type { Socket } from 'node:net'
import { noop } from 'es-toolkit'
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node'
import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import { ReviewRequest } from '../../../shared/request'

/**
 * JSON-RPC, one review a connection. The command asks `version`, which no later release may change, then `review`, and
 * may ask `stop` and `write`; or it asks `ask` or `dismiss`. The app says `event`. `review` and `write` are answered as the window's methods are.
 */
export const PROTOCOL_VERSION = `3/${manifest.version}`

/** The command names the model, so the app's own choice never decides where code goes. A test command stays at home. */
export const HandedRequest = z.strictObject({ ...ReviewRequest.omit({ test: true }).shape, model: z.string() })

export const Dismissing = z.object({
  review: z.string(),
  finding: z.string(),
  reason: z.string(),
  team: z.boolean().optional(),
})

/** It ends with its socket, which fails the requests that are waiting; bytes that are no message end the socket. */
export function connectionOver(socket: Socket): MessageConnection {
  const connection = createMessageConnection(socket, socket)
  connection.onError(() => socket.destroy())
  socket.on('error', noop).once('close', () => connection.dispose())
  return connection
}
