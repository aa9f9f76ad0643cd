import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { createInterface, type Interface } from 'node:readline'
import { CrosscheckError } from '../../shared/errors'
import { printable } from '../terminal'
import type { Tabs } from './tabs'

/** A path as it is typed, or as a terminal writes one that is dragged in: quoted, or with its spaces escaped. */
export function typedPath(line: string): string {
  const path = line.match(/^(['"])(.*)\1$/)?.[2] ?? line.replace(/\\(.)/g, '$1')
  return resolve(path.replace(/^~(?=$|\/)/, homedir))
}

/** The host's terminal stands in for native dialogs: the page can cause a question, and can never answer one. */
export class TerminalInput {
  readonly #lines: Interface
  #settle: ((line: string) => void) | null = null
  #hasEnded = false

  /** `onPath` gets what is typed when nothing was asked. */
  constructor(
    private readonly tabs: Tabs,
    onPath: (path: string) => void,
  ) {
    this.#lines = createInterface({ input: process.stdin, terminal: false })
    this.#lines.on('line', (line) => {
      if (this.#settle) this.#answer(line.trim())
      else if (line.trim()) onPath(typedPath(line.trim()))
    })
    this.#lines.on('close', () => {
      this.#hasEnded = true
      this.#answer('')
    })
  }

  /** Empty if the user gave no answer. */
  async ask(question: string): Promise<string> {
    if (this.#hasEnded) {
      const remedy = 'Start it from a terminal, or name the paths: npm run start:browser -- PATH'
      throw new CrosscheckError('usage', `Crosscheck has no terminal in which to ask you. ${remedy}`)
    }
    // A new question must not take the place of one that the user is about to agree to.
    if (this.#settle) throw new CrosscheckError('usage', 'Answer the question in the terminal first.')
    process.stderr.write(`\n${printable(question)}\n> `)
    this.tabs.showQuestion(question)
    return new Promise((settle) => (this.#settle = settle))
  }

  close(): void {
    this.#lines.close()
    process.stdin.destroy()
  }

  #answer(line: string): void {
    this.#settle?.(line)
    this.#settle = null
    this.tabs.showQuestion(null)
  }
}
