import { z } from 'zod'
import type { Tier } from '../finding'
import type { ReviewSummary } from '../history'
import { method } from './method'

export interface OpenFinding {
  readonly id: string
  readonly tier: Tier
  readonly title: string
  readonly place: string
}

export interface WatchedCommit {
  readonly id: string
  readonly subject: string
  /** Null until its review has begun. */
  readonly review: ReviewSummary | null
  /** Its review has yet to begin, to end, or to be taken up again. */
  readonly isPending: boolean
  /** Most severe first. */
  readonly open: readonly OpenFinding[]
  /** How many of its findings a later commit mended. */
  readonly mended: number
  /** How many are listed under a later commit, whose review reported them again. */
  readonly carried: number
}

export interface WatchedRepository {
  readonly root: string
  readonly name: string
  /** Why its commits are not being reviewed now. */
  readonly obstacle: string | null
  /** Newest first. */
  readonly commits: readonly WatchedCommit[]
}

export const WATCHING_METHODS = {
  watched: method<readonly WatchedRepository[]>().takes(z.void()),
  /** The root of an open repository, by which `watched` lists it. */
  rootOfRepository: method<string>().takes(z.object({ grant: z.string() })),
  /** If a server is in use, only when the user agrees in a dialog of the host's own. */
  watchRepository: method<void>().takes(z.object({ grant: z.string() })),
  /** Takes only a root that is watched. */
  unwatchRepository: method<void>().takes(z.object({ root: z.string() })),
}

export interface WatchingPushes {
  watched: readonly WatchedRepository[]
}
