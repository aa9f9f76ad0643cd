import { create } from 'zustand'
import type { Listing } from '../../shared/api/history'

export const FOLDED = 'folded-projects'

/** A step that the user has yet to confirm. */
type Confirming = { readonly id: string; readonly title: string } & (
  | { readonly kind: 'delete' }
  | { readonly kind: 'rename' }
  | { readonly kind: 'resume'; readonly command: string }
)

interface HistoryState {
  /** What the search field holds. */
  readonly search: string
  /** By a group's key: how many of its reviews are shown, if more were asked for. */
  readonly lengths: Readonly<Record<string, number>>
  /** The keys of the groups that are closed. */
  readonly folded: readonly string[]
  /** The host's last answer, and the search that it answers; null until the first. */
  readonly listing: (Listing & { readonly search: string }) | null
  readonly confirming: Confirming | null
}

export const useHistory = create<HistoryState>(() => ({
  search: '',
  lengths: {},
  folded: localStorage.getItem(FOLDED)?.split('\0').filter(Boolean) ?? [],
  listing: null,
  confirming: null,
}))
