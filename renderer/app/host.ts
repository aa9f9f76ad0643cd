import type { Api } from '../../shared/api'

declare global {
  interface Window {
    readonly crosscheck: Api<File>
  }
}

/** The page's only way out. */
export const host = window.crosscheck

export const isMac = navigator.userAgent.includes('Macintosh')

export const shortcut = (key: string): string => (isMac ? `⌘${key}` : `Ctrl ${key}`)
