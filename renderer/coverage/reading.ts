import { type Coverage, linesThatAre } from '../../shared/coverage'
import type { Mark } from '../ui/tone'

export const hasUnread = (file: Coverage): boolean => linesThatAre('unread', file) > 0

/** How much of a file the reviewers have read. */
export function readingOf(file: Coverage, hasEnded: boolean): Mark {
  const isBegun = linesThatAre('read', file) > 0 || file.partly_read !== undefined
  if (isBegun && !hasUnread(file)) return { word: 'Read', tone: 'success' }
  if (!hasEnded) return { word: 'To read', tone: 'neutral' }
  return { word: isBegun ? 'Read in part' : 'Not read', tone: 'warning' }
}
