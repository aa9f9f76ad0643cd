import { readFile, stat } from 'node:fs/promises'
import { decodeText } from '../../platform/text-encoding'
import { messageOf, Unreadable } from '../../shared/errors'
import { refuseIfTooLarge } from '../../shared/limits'

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'cannot be read: permission denied. Check who may read it.',
}

export const problemOf = (error: NodeJS.ErrnoException): string =>
  CAUSES[error.code ?? ''] ?? `cannot be read: ${messageOf(error)}`

/** For `catch`: turns the file system's error into words about the file called `name`. */
export const refuseUnreadable =
  (name: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw new Unreadable(name, problemOf(error), { cause: error })
  }

export async function readBytes(path: string, name: string, limit?: number): Promise<Buffer> {
  const stats = await stat(path).catch(refuseUnreadable(name))
  if (!stats.isFile()) throw new Unreadable(name, 'is not a file. Choose a source file.')
  refuseIfTooLarge(name, stats.size, limit)
  return readFile(path).catch(refuseUnreadable(name))
}

export async function readTextFile(path: string, limit?: number): Promise<ReturnType<typeof decodeText>> {
  return decodeText(await readBytes(path, path, limit), path)
}
