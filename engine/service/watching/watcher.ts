import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { attempt, isEqual } from 'es-toolkit'
import pLimit from 'p-limit'
import type { ModelLibrary } from '../../../models/library/library'
import { dataFolder } from '../../../platform/data-folder'
import { tryFileLock } from '../../../platform/file-lock'
import type { Git } from '../../../platform/git/git'
import { openRepository } from '../../../platform/git/repository'
import type { WatchedCommit, WatchedRepository } from '../../../shared/api/watching'
import { CrosscheckError, messageOf } from '../../../shared/errors'
import type { ReviewService } from '../service'
import { bookmarkNow, queueNewCommits } from './new-commits'
import { Overview } from './overview'
import { isDue, reviewCommit } from './review-commit'
import { type Repository, WatchStore } from './store'

const POLL_MS = 1000
const AFTER_FAULT_MS = 60_000

export interface WatcherOptions {
  readonly isOnBattery: () => boolean | Promise<boolean>
  readonly onChange?: (repositories: readonly WatchedRepository[]) => void
  /** Once for each commit whose review ends while this watcher runs, whichever process ran it. */
  readonly onReviewed?: (commit: WatchedCommit, repository: WatchedRepository) => void
  /** In place of the one in use. */
  readonly model?: string
}

async function repositoryAt(path: string): Promise<Git> {
  const git = await openRepository(path)
  if (!git) throw new CrosscheckError('input', `${path} is not in a git repository, so it has no commits to watch.`)
  if (/^(?:false|no|off|0)$/i.test(await git.text(['config', 'core.logAllRefUpdates'], { expect: [1] }))) {
    const remedy = 'Turn it on there with: git config core.logAllRefUpdates true'
    throw new CrosscheckError('input', `${git.folder} keeps no reflog, which is how new commits are found. ${remedy}`)
  }
  return git
}

/** Reviews the user's new commits, one at a time among all processes, whenever nothing else is being done. */
export class Watcher {
  readonly #store = new WatchStore()
  readonly #overview: Overview
  readonly #appLock = join(dataFolder(), 'watching-app.lock')
  readonly #inTurn = pLimit(1)
  /** A terminal's repository, with the server that its user was told of. The app's are in the store. */
  #only: { readonly root: string; readonly server: string | null } | undefined
  readonly #reflogs = new Map<string, { readonly path: string; readonly stamp: string | undefined }>()
  readonly #faults = new Map<string, { readonly message: string; readonly at: number }>()
  #listed: readonly WatchedRepository[] = []
  #job: { readonly root: string; readonly commit: string; readonly done: Promise<void> } | undefined
  /** The app holds a lock while it watches, so that a terminal can tell. */
  #leave: (() => void) | undefined
  #isOnBattery = false
  #isDisposed = false
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly service: ReviewService,
    private readonly library: Pick<ModelLibrary, 'serverFor'>,
    private readonly options: WatcherOptions,
  ) {
    this.#overview = new Overview(service)
  }

  /** Where a review would send code now; null if nowhere. */
  get server(): string | null {
    return this.library.serverFor(this.options.model)
  }

  /** For the app, until `unwatch`. `server` is the one that the user agreed to. */
  async watch(path: string, server: string | null): Promise<void> {
    const git = await repositoryAt(path)
    const bookmark = await bookmarkNow(git)
    this.#store.add(git.folder, bookmark)
    this.#store.change(git.folder, ({ inApp }) => ({ inApp: { server }, ...(inApp ? {} : { bookmark }) }))
    this.#faults.delete(git.folder)
    await this.look()
  }

  async unwatch(root: string): Promise<void> {
    this.#store.change(root, () => ({ inApp: null }))
    await this.look()
  }

  /** For a terminal: this repository alone, for as long as the process lasts. Gives its root. */
  async watchOnly(path: string, server: string | null): Promise<string> {
    const git = await repositoryAt(path)
    this.#store.add(git.folder, await bookmarkNow(git))
    this.#only = { root: git.folder, server }
    return git.folder
  }

  start(onFault: (error: unknown) => void): void {
    let said: string | undefined
    const poll = async () => {
      await this.look().catch((error: unknown) => {
        if (messageOf(error) !== said) onFault(error)
        said = messageOf(error)
      })
      if (!this.#isDisposed) this.#timer = setTimeout(poll, POLL_MS)
    }
    void poll()
  }

  /** Queues new commits, and starts or interrupts a review. It does not wait for the review. */
  look(): Promise<readonly WatchedRepository[]> {
    return this.#inTurn(async () => {
      if (this.#isDisposed) return this.#listed
      for (const { root } of this.#watched()) await this.#guarded(root, () => this.#scan(root))
      const hasWork = this.#watched().some(({ commits }) => commits.some(({ isSettled }) => !isSettled))
      this.#isOnBattery = hasWork && (await this.options.isOnBattery())
      if (!this.#only && this.#watched().length > 0) this.#leave ??= tryFileLock(this.#appLock)
      if (!this.#job) this.#startNext()
      else if (!this.#mayGoOn(this.#job.root, this.#job.commit)) this.service.interruptBackground()
      await this.#publish()
      return this.#listed
    })
  }

  /** Resolves when the review in hand has ended or given way. */
  async idle(): Promise<void> {
    await this.#job?.done
  }

  /** Before the service's own. The review in hand is taken up again by the next watcher. */
  async dispose(): Promise<void> {
    this.#isDisposed = true
    clearTimeout(this.#timer)
    await this.#inTurn(() => this.service.interruptBackground())
    await this.idle()
    this.#leave?.()
  }

  #watched(): Repository[] {
    return this.#store.all().filter(({ root, inApp }) => (this.#only ? root === this.#only.root : inApp))
  }

  /** A repository that has moved, or that git refuses, says so and holds up no other. */
  async #guarded(root: string, work: () => Promise<void>): Promise<void> {
    if (Date.now() - (this.#faults.get(root)?.at ?? 0) < AFTER_FAULT_MS) return
    this.#faults.delete(root)
    await work().catch((error: unknown) => this.#faults.set(root, { message: messageOf(error), at: Date.now() }))
  }

  /** Git is run only when the reflog's file has changed, or there is none to look at. */
  async #scan(root: string): Promise<void> {
    const stampOf = (path: string) => {
      const stats = statSync(path, { throwIfNoEntry: false })
      return stats && `${stats.size} ${stats.mtimeMs}`
    }
    const known = this.#reflogs.get(root)
    if (known?.stamp && known.stamp === stampOf(known.path)) return
    const git = await repositoryAt(root)
    const path = resolve(root, await git.text(['rev-parse', '--git-path', 'logs/HEAD']))
    const stamp = stampOf(path)
    await queueNewCommits(git, this.#store)
    this.#reflogs.set(root, { path, stamp })
  }

  #obstacleTo({ root, inApp }: Repository): string | null {
    const { server } = this
    const fault = this.#faults.get(root)
    if (fault) return fault.message
    if (server && server !== (this.#only ?? inApp)?.server) {
      return `Waiting: the model in use is now at ${server}. To send commits there, stop watching and start again.`
    }
    return this.#isOnBattery ? 'Waiting for mains power.' : null
  }

  #mayGoOn(root: string, commit: string): boolean {
    const repository = this.#watched().find((one) => one.root === root)
    const isWanted = !this.#isDisposed && repository?.commits.some(({ id }) => id === commit)
    return Boolean(repository && isWanted && !this.#obstacleTo(repository) && !this.service.hasOtherWork())
  }

  /** The app may have the model loaded, and a terminal would take it away. */
  #leavesToApp({ inApp }: Repository): boolean {
    if (!this.#only || !inApp || this.options.model || (this.server && this.server !== inApp.server)) return false
    const unlock = tryFileLock(this.#appLock)
    unlock?.()
    return !unlock
  }

  #next() {
    for (const repository of this.#watched()) {
      const { root, commits } = repository
      // In order, since a commit can only close the findings of those that were reviewed before it.
      const commit = commits.find(({ isSettled }) => !isSettled)
      if (commit && isDue(commit) && !this.#leavesToApp(repository) && this.#mayGoOn(root, commit.id))
        return { root, commit }
    }
    return undefined
  }

  #startNext(): void {
    const unlock = this.#next() && tryFileLock(join(dataFolder(), 'watching.lock'))
    if (!unlock) return
    // Asked again under the lock: another watcher may just have finished that commit.
    const [, next] = attempt(() => this.#next())
    if (!next) return void unlock()
    const { root, commit } = next
    const { service, options } = this
    const background = { mayGoOn: () => this.#mayGoOn(root, commit.id) }
    const done = this.#guarded(root, async () =>
      reviewCommit({
        git: await repositoryAt(root),
        store: this.#store,
        service,
        commit,
        model: options.model,
        background,
      }),
    ).finally(() => {
      unlock()
      this.#job = undefined
    })
    this.#job = { root, commit: commit.id, done }
  }

  async #publish(): Promise<void> {
    const before = this.#listed
    const now: WatchedRepository[] = []
    for (const one of this.#watched()) now.push(await this.#overview.of(one, this.#obstacleTo(one)))
    if (isEqual(before, now)) return
    this.#listed = now
    this.options.onChange?.(now)
    for (const repository of now) {
      const known = before.find(({ root }) => root === repository.root)?.commits
      for (const commit of known ? repository.commits.toReversed() : []) {
        const wasPending = known?.find(({ id }) => id === commit.id)?.isPending ?? true
        if (wasPending && !commit.isPending) this.options.onReviewed?.(commit, repository)
      }
    }
  }
}
