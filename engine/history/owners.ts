import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { tryFileLock } from '../../models/custody/file-lock'

/**
 * Tells a review that is running from one whose process died. Each process locks a file of its own, and the kernel lets
 * go when it dies. A name is never used twice, so these files can be deleted.
 */
export class Owners {
  readonly self = randomUUID()
  #unlock: (() => void) | undefined

  constructor(private readonly folder: string) {}

  /** Before `self` is stored anywhere. */
  enter(): void {
    if (this.#unlock) return
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    this.#unlock = tryFileLock(this.#fileOf(this.self))
  }

  leave(): void {
    if (!this.#unlock) return
    this.#unlock()
    this.#unlock = undefined
    rmSync(this.#fileOf(this.self), { force: true })
  }

  isAlive(owner: string): boolean {
    const file = this.#fileOf(owner)
    if (!existsSync(file)) return false
    const unlock = tryFileLock(file)
    if (!unlock) return true
    unlock()
    rmSync(file, { force: true })
    return false
  }

  #fileOf(owner: string): string {
    return join(this.folder, `${owner}.lock`)
  }
}
