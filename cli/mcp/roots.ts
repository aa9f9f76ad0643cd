import { realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { isWithin } from '../../platform/paths'
import { CrosscheckError } from '../../shared/errors'

/** The folders that an agent may have read: its client's roots, or else the one in which the server started. */
export class Roots {
  private constructor(private readonly folders: readonly string[]) {}

  /** Asked for each time, since a client may change them. */
  static async of(server: Server): Promise<Roots> {
    const listed = server.getClientCapabilities()?.roots ? (await server.listRoots()).roots : []
    const folders =
      listed.length > 0
        ? listed.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri))
        : ['.']
    return new Roots((await Promise.all(folders.map((folder) => realpath(folder).catch(() => [])))).flat())
  }

  has(real: string): boolean {
    return this.folders.some((folder) => isWithin(folder, real))
  }

  /** With its links resolved, and the root that holds it. A relative path starts at the first root. */
  async locate(path: string): Promise<{ real: string; root: string }> {
    const named = resolve(this.folders[0] ?? '/', path)
    const real = await realpath(named).catch(() => named)
    const root = this.folders.find((folder) => isWithin(folder, real))
    if (root) return { real, root }
    throw new CrosscheckError(
      'input',
      `${path} is outside the folders that this server may read (${this.folders.join(', ') || 'none'}).`,
    )
  }
}
