import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { Failure } from '../../shared/errors'
import { ReviewEvent } from '../../shared/events'
import { ReviewRequest } from '../../shared/request'

const PROTOCOL = 1
export const DOOR_VERSION = `${PROTOCOL}/${manifest.version}`

/** The command names the model, so the app's own choice never decides where code goes. A test command stays at home. */
const HandedRequest = z.strictObject({ ...ReviewRequest.omit({ test: true }).shape, model: z.string() })

export const FromCommand = z.discriminatedUnion('type', [
  z.object({ type: z.literal('review'), version: z.literal(DOOR_VERSION), request: HandedRequest }),
  z.object({ type: z.enum(['stop', 'write']) }),
])
export type FromCommand = z.infer<typeof FromCommand>

/** The app speaks first, with `hello`, whose shape no later version may change. */
export const FromApp = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: z.string() }),
  z.object({ type: z.literal('event'), event: ReviewEvent }),
  z.object({ type: z.literal('written'), files: z.int() }),
  z.object({ type: z.literal('failed'), failure: Failure }),
])
export type FromApp = z.infer<typeof FromApp>

/** One line of JSON a message. Newer Nodes end a line at U+2028 and U+2029 too, which JSON leaves bare. */
export function send(socket: Socket, message: FromCommand | FromApp): void {
  const line = JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
  if (socket.writable) socket.write(`${line}\n`)
}

/** Ends with the connection, however that ends. Throws at a line that is not a message. */
export async function* receive<Message>(socket: Socket, schema: z.ZodType<Message>): AsyncGenerator<Message, void> {
  const lines = createInterface({ input: socket })
  socket.once('close', () => lines.close())
  try {
    for await (const line of lines) yield schema.parse(JSON.parse(line))
  } catch (error) {
    // A peer that dies in the middle of a message leaves half a line.
    if (!socket.errored && !socket.readableEnded) throw error
  }
}
