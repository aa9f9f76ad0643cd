import { type Coverage, describeLines, linesThatAre } from '../../shared/coverage'
import { count } from '../../shared/words'
import type { Mark } from '../ui/tone'

export const hasUnread = (file: Coverage): boolean => linesThatAre('unread', file) > 0

/** How much of a file the reviewers have read. */
export function readingOf(file: Coverage, hasEnded: boolean): Mark {
  const isBegun = linesThatAre('read', file) > 0 || file.partly_read !== undefined
  if (isBegun && !hasUnread(file)) return { word: 'Read', tone: 'success' }
  if (!hasEnded) return { word: 'To read', tone: 'neutral' }
  return { word: isBegun ? 'Read in part' : 'Not read', tone: 'warning' }
}

/** Which lines of a file were read. Those that only some reviewers finished are neither read nor unread. */
export function describeFile(file: Coverage): string {
  const lines = (kind: 'read' | 'unread') => describeLines(file[kind], file.removed_lines[kind]).replaceAll('-', '–')
  const [read, unread] = [lines('read'), lines('unread')]
  const { partly_read = 0 } = file
  const byNone = linesThatAre('unread', file) - partly_read
  const lacking = partly_read
    ? `Not every reviewer finished ${unread}${byNone > 0 ? `, and none read ${count(byNone, 'line')} of those` : ''}`
    : `Not read ${unread}`
  return [read && `Read ${read}`, unread && lacking].filter(Boolean).join(' · ')
}
