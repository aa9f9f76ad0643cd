import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { createParser } from 'eventsource-parser'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { LONGEST_TIMER_MS } from '../../shared/limits'
import { Chunk, Complaint, jsonOf, wordsOf } from './wire'

/** `down` and `busy` may pass, and are tried again; a `refused` request may succeed with fewer fields. */
type Trouble = 'down' | 'busy' | 'silent' | 'refused' | 'final'

export class ServerError extends CrosscheckError {
  constructor(
    readonly trouble: Trouble,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super('model', message)
  }
}

const CONNECT_SECONDS = 10
const QUOTE_LENGTH = 300
const CONTEXT_FULL =
  /context[ _](?:length|size|window|overflow)|max(?:imum)?[ _]model[ _]len|(?:prompt|input) (?:is )?too long/i
export const MORE_CONTEXT = 'Review less code at a time, lower the effort, or give the server a larger context.'

/** `Retry-After` is a number of seconds or a date. */
function waitOf(header = ''): number | undefined {
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return Number.isNaN(wait) ? undefined : Math.max(0, wait)
}

/** Speaks HTTP to one server. Not through `fetch`, which gives up on a slow prompt after five minutes whatever is set. */
export class Server {
  readonly name: string

  constructor(
    readonly baseUrl: string,
    private readonly key: string | undefined,
    readonly timeoutSeconds: number,
  ) {
    this.name = `The server at ${new URL(baseUrl).host}`
  }

  /** Makes the server's own words safe to show and to keep. */
  quote(words: string): string {
    const forms = this.key ? [this.key, JSON.stringify(this.key).slice(1, -1), encodeURIComponent(this.key)] : []
    const hidden = forms.reduce((rest, form) => rest.replaceAll(form, '•••'), words)
    return hidden
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, QUOTE_LENGTH)
  }

  /** A page that describes the server; undefined if there is none, for whatever reason. A `body` asks for slow work. */
  async page(
    url: string,
    signal: AbortSignal,
    body?: object,
  ): Promise<{ body: unknown; software: string } | undefined> {
    try {
      const seconds = body ? this.timeoutSeconds : Math.min(this.timeoutSeconds, CONNECT_SECONDS)
      const { response } = await this.#send(url, body, seconds, signal)
      return { body: jsonOf(await text(response)), software: String(response.headers.server) }
    } catch {
      signal.throwIfAborted()
      return undefined
    }
  }

  /** Leaving the loop early closes the connection, which stops the server's work. */
  async *complete(body: object, signal: AbortSignal): AsyncGenerator<Chunk> {
    const events: string[] = []
    const parser = createParser({ onEvent: ({ data }) => data && events.push(data) })
    let whole = ''
    let streamed = false
    let finished = false
    let connected = false
    try {
      const url = `${this.baseUrl}/chat/completions`
      const { response, deadline } = await this.#send(url, body, this.timeoutSeconds, signal)
      connected = true
      for await (const piece of response.setEncoding('utf8')) {
        if (!streamed) whole += piece
        parser.feed(piece)
        for (const data of events.splice(0)) {
          if (data.trim() === '[DONE]') return
          streamed = true
          const chunk = this.#parse(data)
          finished ||= Boolean(chunk.choices?.[0]?.finish_reason)
          if (Object.values(wordsOf(chunk)).some((words) => words.trim())) deadline.refresh()
          yield chunk
        }
      }
      if (finished) return
      if (streamed || !whole) throw new Error('the stream ended early')
      const chunk = this.#parse(whole)
      if (!chunk.choices?.length) throw this.#notACompletion(whole)
      yield chunk
    } catch (error) {
      signal.throwIfAborted()
      // The answer is whole, and the server only failed to hang up.
      if (finished && error instanceof ServerError && error.trouble === 'silent') return
      if (error instanceof CrosscheckError) throw error
      const cause = this.quote(messageOf(error) || String((error as NodeJS.ErrnoException).code))
      throw new ServerError(
        'down',
        connected
          ? `${this.name} broke off in the middle of its answer (${cause}). Its log may say why.`
          : `${this.name} could not be reached (${cause}). Check that it is running, and the endpoint's address.`,
      )
    }
  }

  #parse(data: string): Chunk {
    const json = jsonOf(data)
    const complaint = Complaint.safeParse(json).data
    if (complaint) throw this.#complaint('refused', 'reported an error', complaint)
    const chunk = Chunk.safeParse(json).data
    if (!chunk) throw this.#notACompletion(data)
    return chunk
  }

  #notACompletion(data: string): ServerError {
    const advice = 'Check that the address is that of an OpenAI-compatible API.'
    return new ServerError('final', `${this.name} did not send a chat completion: "${this.quote(data)}". ${advice}`)
  }

  #complaint(trouble: Trouble, deed: string, words: string, advice = '', wait?: number): CrosscheckError {
    const said = words.trim() ? `: "${this.quote(words)}"` : ''
    return CONTEXT_FULL.test(words)
      ? new CrosscheckError('too-long', `${this.name} has too small a context${said}. ${MORE_CONTEXT}`)
      : new ServerError(trouble, `${this.name} ${deed}${said}. ${advice}`.trim(), wait)
  }

  async #refusal(response: IncomingMessage): Promise<CrosscheckError> {
    const { statusCode: status = 0, headers } = response
    const body = await text(response)
    const words = Complaint.safeParse(jsonOf(body)).data ?? body
    const fail = (trouble: Trouble, advice?: string) =>
      this.#complaint(trouble, `answered ${status}`, words, advice, waitOf(headers['retry-after']))
    if (status < 400) {
      const target = this.quote(headers.location ?? 'another address')
      return fail('final', `Code is never sent after a redirect. If you trust ${target}, make it the endpoint.`)
    }
    if (status === 401 || status === 403) {
      return fail(
        'final',
        this.key ? "Check the endpoint's key." : 'Give it a key, in Settings or in CROSSCHECK_ENDPOINT_KEY.',
      )
    }
    if (status === 404 || status === 405) return fail('final', "Check the endpoint's address and the model's name.")
    if (status === 413)
      return new CrosscheckError('too-long', `${this.name} takes no request this large. ${MORE_CONTEXT}`)
    if (status === 429) return fail('busy', 'Try again later, or with fewer requests at once.')
    if (status === 400 || status === 422 || /response_format|json_schema|grammar/.test(words)) return fail('refused')
    return status === 408 || status >= 500 ? fail('busy', 'Its log may say why.') : fail('final')
  }

  /** The exchange ends at the `deadline`. Not when the socket is idle, which a server's keep-alives would prevent. */
  async #send(url: string, body: object | undefined, seconds: number, signal: AbortSignal) {
    const options = {
      method: body ? 'POST' : 'GET',
      headers: {
        ...(body && { 'content-type': 'application/json' }),
        ...(this.key && { authorization: `Bearer ${this.key}` }),
      },
      signal,
      // A kept connection may have been closed by the server during a long call.
      agent: false,
      // `localhost` has two addresses, and most of these servers listen on one.
      autoSelectFamily: true,
      timeout: CONNECT_SECONDS * 1000,
    }
    const request = (url.startsWith('https:') ? https : http).request(url, options)
    let response: IncomingMessage | undefined
    const giveUp = () => {
      const message = request.socket?.connecting
        ? `${this.name} could not be reached (the connection timed out). Check the address and the network.`
        : `${this.name} sent no text for ${seconds} s. If it is only slow, raise the endpoint's time-out.`
      ;(response ?? request).destroy(new ServerError('silent', message))
    }
    const deadline = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER_MS))
    request.on('timeout', () => request.socket?.connecting && giveUp()).on('close', () => clearTimeout(deadline))
    response = await new Promise<IncomingMessage>((resolve, reject) => {
      request
        .on('response', resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body))
    })
    if ((response.statusCode ?? 0) >= 300) throw await this.#refusal(response)
    return { response, deadline }
  }
}
