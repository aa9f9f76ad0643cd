import { app, Notification, powerSaveBlocker } from 'electron'
import type { WatchedCommit } from '../shared/api/watching'
import type { LibraryState } from '../shared/library'
import type { ReviewState } from '../shared/state'
import type { AppWindow } from './window'
import { dockProgress, downloadProgress, notificationFor, notificationForCommit, reviewProgress } from './work'

/** While a review or a download runs, the Dock shows how far it is and the Mac stays awake. */
export class Dock {
  readonly #reviews = new Map<string, number>()
  /** Those that are neither paused nor queued. */
  readonly #working = new Set<string>()
  /** A notification that is garbage-collected no longer answers a click. */
  readonly #notifications = new Set<Notification>()
  #download: number | null = null
  #blocker: number | undefined

  constructor(private readonly window: AppWindow) {}

  followLibrary(library: LibraryState): void {
    this.#download = downloadProgress(library)
    this.#update()
  }

  followReview(review: ReviewState): void {
    const { id, ending, isQueued, pausedAt } = review
    if (ending || isQueued || pausedAt !== null) this.#working.delete(id)
    else this.#working.add(id)
    if (!ending) this.#reviews.set(id, Math.max(this.#reviews.get(id) ?? 0, reviewProgress(review)))
    else if (this.#reviews.delete(id) && !this.window.isFocused) this.#notify(notificationFor(review), id)
    this.#update()
  }

  /** Nobody is looking at a background review, so a blocker is told of even while the window has the focus. */
  followCommit(commit: WatchedCommit): void {
    if (commit.review) this.#notify(notificationForCommit(commit), commit.review.id)
  }

  #update(): void {
    const progress = dockProgress([...this.#reviews.values()], this.#download)
    this.window.setProgress(progress)
    if (this.#working.size > 0 || this.#download !== null)
      this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker)
      this.#blocker = undefined
    }
  }

  #notify(words: { title: string; body: string } | null, review: string): void {
    if (!words) return
    const bounce = () => void app.dock?.bounce('informational')
    if (Notification.isSupported()) this.#post(new Notification(words), review, bounce)
    else bounce()
  }

  #post(notification: Notification, review: string, onFailure: () => void): void {
    const forget = () => this.#notifications.delete(notification)
    this.#notifications.add(notification)
    notification.on('click', () => void this.window.present('reveal', review))
    // An unsigned app may not notify.
    notification.on('failed', onFailure)
    notification.on('click', forget).on('close', forget).on('failed', forget)
    notification.show()
  }
}
