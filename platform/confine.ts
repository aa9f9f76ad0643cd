import { constants } from 'node:fs'
import { lstat, open, readdir } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { MAX_FILE_BYTES } from '../shared/limits'
import { decodeText } from './text-encoding'

/** The absolute form of a root-relative path that exists and passes through no link, or else null. */
export async function pathInside(root: string, path: string): Promise<string | null> {
  const parts = path.split('/')
  if (isAbsolute(path) || parts.includes('..')) return null
  let place = root
  for (const part of parts.filter((name) => name && name !== '.')) {
    place = join(place, part)
    const stats = await lstat(place).catch(() => null)
    // A link that stays inside is refused too: it could give an ignored file a harmless name.
    if (!stats || stats.isSymbolicLink()) return null
  }
  return place
}

/** Sorted. None for a folder that is missing, outside the root or behind a link. */
export async function namesInside(root: string, folder: string): Promise<string[]> {
  const place = await pathInside(root, folder)
  return place ? (await readdir(place).catch((): string[] => [])).sort() : []
}

/** Null for anything outside the root, behind a link, not a regular file, too large or not text. */
export async function readInside(
  root: string,
  path: string,
  mostBytes = MAX_FILE_BYTES,
): Promise<ReturnType<typeof decodeText> | null> {
  const place = await pathInside(root, path)
  if (!place) return null
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const file = await open(place, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null)
  if (!file) return null
  try {
    const stats = await file.stat()
    return stats.isFile() && stats.size <= mostBytes ? decodeText(await file.readFile(), path) : null
  } catch {
    return null
  } finally {
    await file.close()
  }
}
