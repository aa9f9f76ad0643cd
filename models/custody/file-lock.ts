import { closeSync, openSync } from 'node:fs'
import { tryLock } from 'fs-native-extensions'

/**
 * Returns the way to unlock, or undefined if another has the lock. The kernel keeps it for exactly as long as its
 * process lives, so there is no time-out for a sleeping laptop to miss. The file must never be deleted.
 */
export function tryFileLock(path: string): (() => void) | undefined {
  const descriptor = openSync(path, 'a')
  let locked = false
  try {
    locked = tryLock(descriptor)
  } finally {
    if (!locked) closeSync(descriptor)
  }
  if (!locked) return undefined
  return () => {
    if (locked) closeSync(descriptor)
    locked = false
  }
}
