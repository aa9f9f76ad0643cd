import { CrosscheckError } from '../../shared/errors'

const BARE_HOST_AND_PORT = /^(?:[\w.-]+|\[[\da-f:]+\]):\d+(?:\/|$)/i
/** As `URL` writes them, which has already turned `127.1` into `127.0.0.1`. */
const LOOPBACK = /^(?:localhost\.?|127(?:\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/

function parse(address: string): URL {
  const text = address.trim()
  try {
    const url = new URL(BARE_HOST_AND_PORT.test(text) ? `http://${text}` : text)
    if (url.protocol === 'http:' || url.protocol === 'https:') return url
  } catch {}
  // The address is not repeated: it may hold a password, or be a key pasted into the wrong field.
  throw new CrosscheckError(
    'usage',
    'The endpoint is not an http or https URL. Give the address of the server, such as http://localhost:1234/v1.',
  )
}

/** What `/chat/completions` is added to. Without credentials or query, so it can be shown and saved. */
export function baseUrlOf(address: string): string {
  const { origin, pathname } = parse(address)
  const path = pathname.replace(/(?:\/+chat\/completions)?\/*$/, '')
  return origin + (/\/v\d\w*(?:\/|$)/.test(path) ? path : `${path}/v1`)
}

export const leavesMachine = (address: string): boolean => !LOOPBACK.test(parse(address).hostname)
