// What the page may do, as plain functions. `security.ts` attaches them to Electron.
import { join, sep } from 'node:path'

export const APP_SCHEME = 'crosscheck'
export const APP_URL = `${APP_SCHEME}://app/`

export const isAppUrl = (url: string): boolean => url.startsWith(APP_URL)

/** The Copy buttons need this one. */
export const isPermitted = (permission: string, url: string): boolean =>
  permission === 'clipboard-sanitized-write' && isAppUrl(url)

/** The file under `root` that a URL names, or null. Built files have plain names, so escapes are left undecoded. */
export function fileFor(url: string, root: string): string | null {
  if (!isAppUrl(url)) return null
  const { pathname } = new URL(url)
  const path = join(root, pathname === '/' ? 'index.html' : pathname)
  return path.startsWith(root + sep) ? path : null
}
