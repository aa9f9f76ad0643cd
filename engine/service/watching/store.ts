import { join } from 'node:path'
import { z } from 'zod'
import { dataFolder } from '../../../platform/data-folder'
import { StoredJson } from '../../../platform/stored-json'

const VERSION = 1

const CommitId = z.string().regex(/^[0-9a-f]+$/)

/** It holds no code and no finding's words, so that deleting a review erases them. */
const Commit = z.object({
  id: CommitId,
  subject: z.string(),
  patch: z.string(),
  /** The commit that it amends. */
  amends: CommitId.optional(),
  review: z.string().optional(),
  /** Nothing more will be done for it in the background. */
  isSettled: z.boolean().default(false),
  failures: z.int().default(0),
  failedAt: z.number().optional(),
  /** By finding: `carried` if a later commit's review reported it again. */
  closed: z.record(z.string(), z.enum(['mended', 'carried'])).default({}),
  /** What later commits have renamed its files to. */
  renames: z.array(z.tuple([z.string(), z.string()])).default([]),
})
export type Commit = z.infer<typeof Commit>

/** The last entry of the reflog that has been read. */
const Bookmark = z.object({ entry: z.string(), at: z.number() })
export type Bookmark = z.infer<typeof Bookmark>

const Repository = z.object({
  root: z.string(),
  /** Set while the app watches it, with the server that the user agreed to. */
  inApp: z.object({ server: z.string().nullable() }).nullable().default(null),
  bookmark: Bookmark.nullable(),
  /** Oldest first. */
  commits: z.array(Commit).default([]),
})
export type Repository = z.infer<typeof Repository>

/** What is known of each repository that is or was watched. The app and every terminal share it. */
export class WatchStore {
  readonly #file = new StoredJson(
    join(dataFolder(), 'watching.json'),
    VERSION,
    z.object({ repositories: z.array(Repository).default([]) }),
  )

  all(): Repository[] {
    return this.#file.read().repositories
  }

  find(root: string): Repository | undefined {
    return this.all().find((one) => one.root === root)
  }

  /** One that is known already is left as it is. */
  add(root: string, bookmark: Bookmark | null): void {
    this.#file.update(({ repositories }) =>
      repositories.some((one) => one.root === root)
        ? {}
        : { repositories: [...repositories, Repository.parse({ root, bookmark })] },
    )
  }

  change(root: string, change: (repository: Repository) => Partial<Repository>): void {
    this.#file.update(({ repositories }) => ({
      repositories: repositories.map((one) => (one.root === root ? { ...one, ...change(one) } : one)),
    }))
  }

  changeCommit(root: string, id: string, change: Partial<Commit>): void {
    this.change(root, ({ commits }) => ({
      commits: commits.map((one) => (one.id === id ? { ...one, ...change } : one)),
    }))
  }
}
