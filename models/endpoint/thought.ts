import { jsonOf } from './wire'

const OPEN = '<think>'
const CLOSE = '</think>'

export interface Parts {
  readonly thought: string
  readonly answer: string
}

const looksLikeJson = (text: string) => /^\s*[{`]/.test(text)
const withoutOpening = (text: string) => text.replace(/^\s*<think>/, '')

/**
 * A brace after a key, a list's start or another item opens only a part of an answer that broke off, and one with no
 * key after it may be quoted code.
 */
const OUTER_BRACE = /\{(?=\s*")(?<!(?:":|\[|\},)\s{0,40}\{)/g

/** The JSON object that the text ends with, whatever fence or remark is around it. */
function lastObject(text: string): { before: string; json: string } | undefined {
  const end = text.lastIndexOf('}') + 1
  // It was only a draft if the thought closes after it, or another object begins.
  if (/<\/think>|\{\s*"/.test(text.slice(end))) return undefined
  for (const { index: start } of text.slice(0, end).matchAll(OUTER_BRACE)) {
    const json = text.slice(start, end)
    if (jsonOf(json) !== undefined) return { before: text.slice(0, start), json }
  }
  return undefined
}

/**
 * Parts a whole reply. M2.7's template writes the opening tag itself, so a thought may have only the closing one:
 *
 *     The loop looks wrong.</think>{"real": true}
 */
export function splitThought(text: string, wantsJson: boolean, complete: boolean): Parts {
  const opened = text.trimStart().startsWith(OPEN)
  const found = wantsJson && complete ? lastObject(text) : undefined
  if (found) {
    const close = found.before.lastIndexOf(CLOSE)
    if (close >= 0) return { thought: withoutOpening(found.before.slice(0, close)).trim(), answer: found.json }
    if (!opened) return { thought: '', answer: found.json }
  }
  if (wantsJson && looksLikeJson(text)) return { thought: '', answer: text }
  const close = text.indexOf(CLOSE)
  if (close >= 0) {
    return { thought: withoutOpening(text.slice(0, close)).trim(), answer: text.slice(close + CLOSE.length).trim() }
  }
  const stillThinking = opened || (wantsJson && !complete)
  return stillThinking ? { thought: withoutOpening(text).trim(), answer: '' } : { thought: '', answer: text }
}

/** Parts a reply as it arrives, for display. It has to guess; `splitThought` has the last word. */
export class ThoughtStream {
  #phase: 'undecided' | 'thought' | 'answer' = 'undecided'
  #held = ''

  constructor(private readonly wantsJson: boolean) {}

  push(text: string): Parts {
    this.#held += text
    if (this.#phase === 'undecided') {
      const start = this.#held.trimStart()
      if (OPEN.startsWith(start)) return { thought: '', answer: '' }
      this.#phase = start.startsWith(OPEN) || (this.wantsJson && !looksLikeJson(start)) ? 'thought' : 'answer'
      this.#held = withoutOpening(start)
    }
    if (this.#phase === 'answer') return { thought: '', answer: this.#take(this.#held.length) }

    const close = this.#held.indexOf(CLOSE)
    if (close < 0) {
      const tag = this.#held.lastIndexOf('<')
      const mayClose = tag >= 0 && CLOSE.startsWith(this.#held.slice(tag))
      return { thought: this.#take(mayClose ? tag : this.#held.length), answer: '' }
    }
    const thought = this.#take(close)
    this.#take(CLOSE.length)
    this.#phase = 'undecided'
    const rest = this.push('')
    return { thought: thought + rest.thought, answer: rest.answer }
  }

  #take(length: number): string {
    const taken = this.#held.slice(0, length)
    this.#held = this.#held.slice(length)
    return taken
  }
}
