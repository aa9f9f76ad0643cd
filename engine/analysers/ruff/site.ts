import { once } from 'es-toolkit'
import { splitLines } from '../../../shared/lines'
import type { Domain } from '../../../shared/request'
import type { Span } from '../../workspace/splices'
import { originsOf } from './variables'

/** Patterns that are anchored at a line's end take the square of its length. */
const LONGEST_LEAD = 300

/** A match in Python source, and what stands around it. */
export class PythonSite {
  constructor(
    readonly text: string,
    readonly span: Span,
    readonly message: string,
    readonly domain: Domain,
    /** An entire file, which shows where its values come from. */
    readonly whole = false,
  ) {}

  get code(): string {
    return this.text.slice(this.span.from, this.span.to)
  }

  get #lineStart(): number {
    return this.text.lastIndexOf('\n', this.span.from) + 1
  }

  /** The match's line, up to the match. */
  get lead(): string {
    return this.text.slice(Math.max(this.#lineStart, this.span.from - LONGEST_LEAD), this.span.from)
  }

  /** What follows the match, as far as a pattern needs. */
  get rest(): string {
    return this.text.slice(this.span.to, this.span.to + LONGEST_LEAD)
  }

  /** The innermost function around the match, going by indentation; null at the top level. */
  get function(): { readonly signature: string; readonly body: string; readonly from: number } | null {
    return this.#function()
  }

  readonly #function = once(() => {
    const above = splitLines(this.text.slice(0, this.#lineStart))
    const below = splitLines(this.text.slice(this.#lineStart))
    let depth = Number.POSITIVE_INFINITY
    const lines = [...above, ...below]
    const start = lines.slice(0, above.length + 1).findLastIndex((line) => {
      if (!startsStatement(line) || indentOf(line) >= depth) return false
      depth = indentOf(line)
      return /^\s*(async\s+)?def\s/.test(line)
    })
    if (start < 0) return null
    const end = lines.findIndex((line, at) => at > above.length && startsStatement(line) && indentOf(line) <= depth)
    const source = lines.slice(start, end < 0 ? undefined : end).join('')
    const signature = /^.*?\)\s*(->[^:]+)?:/s.exec(source)?.[0] ?? ''
    return { signature, body: source.slice(signature.length), from: lines.slice(0, start).join('').length }
  })

  /** For a match at an `except`: the code that it guards, and its own body with any comment on its line. */
  get handler(): { readonly guarded: string; readonly body: string } {
    const [own = '', ...below] = splitLines(this.text.slice(this.#lineStart))
    const above = splitLines(this.text.slice(0, this.#lineStart))
    const isOutside = (line: string) => startsStatement(line) && indentOf(line) <= indentOf(own)
    const start = above.findLastIndex((line) => isOutside(line) && /^\s*try\b/.test(line))
    const end = below.findIndex(isOutside)
    return {
      guarded: above.slice(Math.max(0, start - 1)).join(''),
      body: own.slice(own.indexOf(':') + 1) + below.slice(0, end < 0 ? undefined : end).join(''),
    }
  }

  /** The function's body, or else the whole text. */
  get scope(): string {
    return this.function?.body ?? this.text
  }

  /** The match's statement, and those of its scope that its variables come from. Comments are left out. */
  get origins(): string {
    return originsOf(this.text, this.span.from, this.function?.from ?? 0)
  }
}

const indentOf = (line: string) => line.search(/\S/)
const startsStatement = (line: string) => /^\s*[^\s#)\]}]/.test(line)
