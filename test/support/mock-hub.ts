import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'

/** What goes wrong with one request for a file. `drop` and `stall` first send `after` bytes. */
export type Fault =
  | { readonly kind: 'drop' | 'stall'; readonly after: number }
  | { readonly kind: 'status'; readonly status: number; readonly retryAfter?: string }
  | { readonly kind: 'ignore-range' | 'corrupt' | 'login-page' | 'none' }

export interface HubRequest {
  /** `storage` is the second origin, to which the hub redirects for a file's bytes, as the real one does. */
  readonly to: 'hub' | 'storage'
  readonly path: string
  readonly range: string | undefined
  readonly authorization: string | undefined
}

type Files = Readonly<Record<string, Buffer>>
export type MockHub = Awaited<ReturnType<typeof startMockHub>>

const PAGE_SIZE = 4
const digest = (algorithm: string, data: Buffer | string) => createHash(algorithm).update(data).digest('hex')

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** A Hugging Face hub on loopback, for `HF_ENDPOINT`. `repositories` maps "owner/repo" to its files by path. */
export async function startMockHub(repositories: Readonly<Record<string, Files>> = {}, { token = '' } = {}) {
  const revisions = new Map<string, { commit: string; files: Files }>()
  const requests: HubRequest[] = []
  /** Each request for a file takes the first. */
  const faults: Fault[] = []

  /** Moves `branch` to a new commit, and returns it. Older commits stay. */
  function publish(repository: string, files: Files, branch = 'main'): string {
    const commit = digest('sha1', `${repository} ${revisions.size}`)
    for (const name of [commit, branch]) revisions.set(`${repository}@${name}`, { commit, files })
    return commit
  }
  for (const [repository, files] of Object.entries(repositories)) publish(repository, files)

  function receive(to: HubRequest['to'], { url = '', headers }: IncomingMessage) {
    requests.push({ to, path: url, range: headers.range, authorization: headers.authorization })
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1')
    const parts = pathname.split('/').slice(1).map(decodeURIComponent)
    const [owner, name, action, revision, ...path] = parts[0] === 'api' ? parts.slice(2) : parts
    const found = revisions.get(`${owner}/${name}@${revision}`)
    return { action, found, file: found?.files[path.join('/')], pathname, cursor: Number(searchParams.get('cursor')) }
  }

  const storage = await listen((request, response) => {
    const { file } = receive('storage', request)
    if (file) sendFile(file, faults.shift() ?? { kind: 'none' }, request, response)
    else response.writeHead(404).end()
  })
  const hub = await listen((request, response) => {
    const { action, found, pathname, cursor } = receive('hub', request)
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end()
    if (!found) return response.writeHead(404).end()
    if (action === 'resolve') return response.writeHead(302, { location: storage.url + pathname }).end()
    if (action === 'revision') return response.end(JSON.stringify({ sha: found.commit }))
    const entries = Object.entries(found.files)
    const next = cursor + PAGE_SIZE
    if (next < entries.length) response.setHeader('link', `<${origin}${pathname}?cursor=${next}>; rel="next"`)
    const page = entries.slice(cursor, next).map(([path, bytes]) => {
      return { type: 'file', path, size: bytes.length, lfs: { oid: digest('sha256', bytes), size: bytes.length } }
    })
    return response.end(JSON.stringify(page))
  })
  const origin: string = hub.url

  async function close(): Promise<void> {
    const closing = [hub, storage].map(({ server }) => new Promise((resolve) => server.close(resolve)))
    for (const { server } of [hub, storage]) server.closeAllConnections()
    await Promise.all(closing)
  }
  return { url: origin, requests, faults, publish, close }
}

function sendFile(file: Buffer, fault: Fault, request: IncomingMessage, response: ServerResponse): void {
  if (fault.kind === 'status') {
    response.writeHead(fault.status, fault.retryAfter ? { 'retry-after': fault.retryAfter } : {}).end()
    return
  }
  if (fault.kind === 'login-page') {
    response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in to this network</h1>')
    return
  }
  const start = fault.kind === 'ignore-range' ? 0 : Number(request.headers.range?.match(/\d+/)?.[0] ?? 0)
  const body = fault.kind === 'corrupt' ? file.subarray(start).map((byte) => byte ^ 1) : file.subarray(start)
  if (start) response.setHeader('content-range', `bytes ${start}-${file.length - 1}/${file.length}`)
  response.writeHead(start ? 206 : 200, { 'content-length': body.length })
  if (fault.kind === 'stall') response.write(body.subarray(0, fault.after))
  // A client discards what it has not read when the connection breaks, so it gets a moment to read.
  else if (fault.kind === 'drop')
    response.write(body.subarray(0, fault.after), () => setTimeout(() => response.destroy(), 50))
  else response.end(body)
}
