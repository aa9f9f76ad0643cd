import { readFile, stat } from 'node:fs/promises'
import prettyBytes from 'pretty-bytes'
import { CrosscheckError, messageOf } from '../../shared/errors'
import { decodeText } from './decode'

export const MAX_FILE_BYTES = 2 * 1024 * 1024

export function refuseIfTooLarge(name: string, bytes: number, limit = MAX_FILE_BYTES): void {
  if (bytes <= limit) return
  const [size, most] = [bytes, limit].map((amount) => prettyBytes(amount, { binary: true }))
  throw new CrosscheckError('input', `${name} is ${size}, over the limit of ${most}. Review a part of it.`)
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'cannot be read: permission denied. Check who may read it.',
}

export async function readTextFile(path: string): Promise<ReturnType<typeof decodeText>> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    const cause = CAUSES[error.code ?? ''] ?? `cannot be read: ${messageOf(error)}`
    throw new CrosscheckError('input', `${path} ${cause}`, { cause: error })
  }
  const stats = await stat(path).catch(refuse)
  if (!stats.isFile()) throw new CrosscheckError('input', `${path} is not a file. Choose a source file.`)
  refuseIfTooLarge(path, stats.size)
  return decodeText(await readFile(path).catch(refuse), path)
}
