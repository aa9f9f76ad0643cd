import { groupBy, sumBy, uniqBy } from 'es-toolkit'
import type { WatchedCommit, WatchedRepository } from '../../shared/api/watching'
import { lastPartOf } from '../../shared/history'
import type { Reviews } from '../app/store'
import { type Entry, entriesOf, entryOf } from './entries'
import { markOf } from './watching'

const PASTES = 'pastes'

/** How many of a project's reviews are shown unasked, and how many more at each asking. */
const RECENT = 5
export const PAGE = 25

export interface Group {
  /** The project's folder, or a word for the pastes. */
  readonly key: string
  readonly name: string
  readonly isPastes: boolean
  readonly isFolded: boolean
  readonly watched: WatchedRepository | undefined
  /** Commits whose review has yet to begin. */
  readonly waiting: readonly WatchedCommit[]
  /** Those on show, the newest first. */
  readonly entries: readonly Entry[]
  readonly hasOlder: boolean
  /** The findings of its watched commits that still stand. */
  readonly open: number
}

export interface View {
  readonly listing: { readonly reviews: Parameters<typeof entriesOf>[0]; readonly search: string } | null
  readonly lengths: Readonly<Record<string, number>>
  readonly folded: readonly string[]
}

/** Two projects of one name are told apart by the folders that hold them. */
function nameAmong(key: string, keys: readonly string[]): string {
  const hasTwin = keys.some((other) => other !== key && lastPartOf(other) === lastPartOf(key))
  return hasTwin ? key.split('/').slice(-2).join('/') : lastPartOf(key)
}

/** The project with the latest review first. A watched commit and its review are one row. */
export function groupsOf(
  { listing, lengths, folded }: View,
  { reviews: held, shown }: { readonly reviews: Reviews; readonly shown: string | null },
  repositories: readonly WatchedRepository[],
): Group[] {
  const isSearch = Boolean(listing?.search.trim())
  const listed = entriesOf(listing?.reviews ?? [], held, isSearch)
  const commits = new Map(repositories.flatMap(({ commits }) => commits.map((one) => [one.review?.id, one] as const)))
  // An old commit stays in sight while something of it is open.
  const unlisted = [...commits.values()].flatMap(({ review, open }) =>
    review && open.length > 0 && !isSearch ? entryOf({ ...review, isElsewhere: false }, held) : [],
  )
  const marked = uniqBy([...listed, ...unlisted], ({ id }) => id).map((entry): Entry => {
    const commit = commits.get(entry.id)
    return commit && entry.ending ? { ...entry, ...markOf(commit), open: commit.open.length } : entry
  })
  const byProject = groupBy(marked, ({ project }) => project ?? PASTES)
  // One that has only just been watched comes first, where the user sees it.
  const unreviewed = isSearch ? [] : repositories.flatMap(({ root }) => (byProject[root] ? [] : root))
  const keys = [...unreviewed, ...Object.keys(byProject)]

  return keys.map((key) => {
    const all = byProject[key] ?? []
    const watched = repositories.find(({ root }) => root === key)
    const length = lengths[key] ?? (isSearch ? PAGE : RECENT)
    const entries = all.filter(({ id, ending, open }, at) => at < length || !ending || open || id === shown)
    return {
      key,
      name: key === PASTES ? 'Pastes' : nameAmong(key, keys),
      isPastes: key === PASTES,
      isFolded: !isSearch && folded.includes(key),
      watched,
      waiting: isSearch ? [] : (watched?.commits.filter(({ review }) => !review) ?? []),
      entries,
      hasOlder: all.length > entries.length,
      open: sumBy(watched?.commits ?? [], ({ open }) => open.length),
    }
  })
}
