import { createHash, randomUUID } from 'node:crypto'
import { open, rename, rm } from 'node:fs/promises'
import { CrosscheckError, messageOf } from '../../shared/errors'

export interface RemoteFile {
  readonly url: string
  readonly bytes: number
  readonly sha256: string
}

export interface DownloadOptions {
  readonly signal: AbortSignal
  /** Bytes received so far. */
  readonly onBytes: (bytes: number) => void
}

export function hubUrl(repository: string, revision: string, file: string): string {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')
  return `${endpoint}/${repository}/resolve/${revision}/${file}`
}

/** `path` comes to exist only once the whole file has arrived and its checksum is right. */
export async function downloadFile(remote: RemoteFile, path: string, options: DownloadOptions): Promise<void> {
  const partial = `${path}.${randomUUID()}.part`
  const file = await open(partial, 'wx')
  try {
    const hash = createHash('sha256')
    let received = 0
    for await (const chunk of chunksOf(remote.url, options.signal)) {
      received += chunk.length
      hash.update(chunk)
      if (received > remote.bytes) break
      await file.writeFile(chunk)
      options.onBytes(received)
    }
    if (hash.digest('hex') !== remote.sha256) {
      throw new CrosscheckError(
        'download',
        `${remote.url} arrived with the wrong checksum and was discarded. Try again; if it happens again, ` +
          'check whether a proxy or HF_ENDPOINT serves another file.',
      )
    }
    await file.close()
    await rename(partial, path)
  } finally {
    await file.close()
    await rm(partial, { force: true })
  }
}

async function* chunksOf(url: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    const response = await fetch(url, { signal })
    if (!response.ok || !response.body) {
      await response.body?.cancel()
      throw new Error(`the server answered ${response.status}`)
    }
    yield* response.body
  } catch (error) {
    signal.throwIfAborted()
    // fetch says only "fetch failed"; the reason is in the cause.
    const reason = (error instanceof Error && error.cause && messageOf(error.cause)) || messageOf(error)
    throw new CrosscheckError(
      'download',
      `Could not download ${url} (${reason}). Check the connection and try again, or set HF_ENDPOINT to a mirror.`,
      { cause: error },
    )
  }
}
