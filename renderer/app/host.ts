import type { Api } from '../../shared/api'
import { httpApi } from '../browser/http-api'

declare global {
  interface Window {
    /** The preload's bridge, which a browser tab lacks. */
    readonly crosscheck?: Api<File>
  }
}

/** The page's only way out. */
export const host = window.crosscheck ?? httpApi()

export const isMac = navigator.userAgent.includes('Macintosh')

export function shortcut(key: string): string {
  if (key === 'N' && !window.crosscheck) return isMac ? '⌥N' : 'Alt N'
  return isMac ? `⌘${key}` : `Ctrl ${key}`
}
