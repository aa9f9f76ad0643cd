import type { CallName, Pushes } from '../shared/api'

/** `openDropped` takes a path, so only the preload may speak on it, for a file that was really dropped. */
export type CallChannel = CallName | 'openDropped'

export const channel = (name: CallChannel | keyof Pushes): string => `crosscheck:${name}`
