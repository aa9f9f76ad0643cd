import { stripVTControlCharacters } from 'node:util'
import { CrosscheckError } from '../../../shared/errors'

/** One file's part of a diff, without the prose, fences, indentation and colours around it. */
export interface Section {
  /** From `diff --git` up to `---`; empty outside git. */
  readonly gitHeader: string[]
  /** The `---` and `+++` lines, if there are any, and the hunks. */
  readonly body: string[]
}

interface Sections {
  readonly sections: Section[]
  /** The lines that belong to no file's part. */
  readonly others: string[]
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/
const GIT_HEADER =
  /^(?:(?:old|new|new file|deleted file) mode |(?:rename|copy) (?:from|to) |(?:dis)?similarity index |index |Binary files? |GIT binary patch)/
const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?:```|~~~)/
const INDENTED_START = /^([ \t>]*)(?:diff -|--- |@@ -\d|Index: |From [0-9a-f]{40}|commit [0-9a-f]{7})/
const MAYBE_DIFF = /diff --(?:git|cc|combined) |@@ -\d|\+\+\+ |\*{15}|\* Unmerged path /
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with the escape character
const COLOURED_HEADER = /^\u001b\[[\d;]*m(?:diff |--- |@@ )/m

const malformed = (where: string): CrosscheckError =>
  new CrosscheckError(
    'input',
    `The diff is cut off or malformed ${where}. Copy the whole of it, or make it again with git diff.`,
  )

class Cursor {
  index = 0
  indent = ''
  /** The diff itself was saved with CRLF, as opposed to being the diff of a CRLF file. */
  savedWithCrlf = false

  constructor(readonly lines: readonly string[]) {}

  peek(ahead = 0): string | undefined {
    const raw = this.lines[this.index + ahead]
    if (raw === undefined) return undefined
    const line = this.savedWithCrlf && raw.endsWith('\r') ? raw.slice(0, -1) : raw
    if (line.startsWith(this.indent)) return line.slice(this.indent.length)
    return this.indent.startsWith(line) ? '' : line
  }

  take(): string {
    const line = this.peek() ?? ''
    this.index++
    return line
  }

  sees(pattern: RegExp, ahead = 0): boolean {
    return pattern.test(this.peek(ahead) ?? '')
  }

  get atNames(): boolean {
    return this.sees(/^--- \S/) && this.sees(/^\+\+\+ \S/, 1)
  }
}

function refuseOtherFormats(cursor: Cursor): void {
  if (cursor.sees(/^(?:diff --(?:cc|combined) |@@@+ -\d+(?:,\d+)? -\d)/)) {
    throw new CrosscheckError(
      'input',
      'This is the combined diff of a merge, which has no single old side. Compare with one parent: git diff COMMIT^ COMMIT.',
    )
  }
  if (cursor.sees(/^\*\*\* \S/) && cursor.sees(/^--- \S/, 1) && cursor.sees(/^\*{15}/, 2)) {
    throw new CrosscheckError('input', 'This is a context diff, not a unified one. Make it again with diff -u.')
  }
}

const USUAL_CONTEXT = 3
const isChange = (line: string): boolean => /^[+-]/.test(line)
/** A mail's signature, or the prompt of a login shell. */
const NO_CHANGE = /^(?:-{2,} ?\r?$|-(?:ba|z)?sh\b)/

/** Whether a changed line follows that no hunk counts. It is looked for past the lines that match `between`. */
function runsOn(cursor: Cursor, between: RegExp): boolean {
  const ahead = Object.assign(new Cursor(cursor.lines), cursor)
  while (ahead.peek() !== undefined && !startsSection(ahead) && !ahead.atNames) {
    if (ahead.sees(FENCE) || ahead.sees(NO_CHANGE)) return false
    const line = ahead.take()
    if (isChange(line)) return true
    if (!between.test(line)) return false
  }
  return false
}

/** Copying trims blank last lines. No more can be missing than the context that closes a hunk. */
function lacksOnlyContext(lines: readonly string[], oldLeft: number, newLeft: number): boolean {
  const leading = lines.findIndex(isChange)
  const trailing = lines.length - 1 - lines.findLastIndex(isChange)
  return leading >= 0 && oldLeft === newLeft && trailing + oldLeft <= Math.max(leading, USUAL_CONTEXT)
}

/** Only its counts say where a hunk ends: its lines can look like headers, fences or anything else. */
function takeHunk(cursor: Cursor, body: string[]): void {
  const where = `in the hunk at line ${cursor.index + 1}`
  const header = cursor.take()
  const counts = HUNK.exec(header)
  if (!counts) throw malformed(where)
  const [, oldCount = 1, newStart, newCount = 1] = counts
  const lines: string[] = []
  let [oldLeft, newLeft] = [Number(oldCount), Number(newCount)]
  while (oldLeft > 0 || newLeft > 0 || cursor.peek()?.startsWith('\\ ')) {
    if (cursor.peek() === undefined || !cursor.sees(/^(?:[ +\\-]|\r?$)/)) break
    const taken = cursor.take()
    // Editors and mail trim the space of a blank context line.
    const line = taken === '' || taken === '\r' ? ` ${taken}` : taken
    const sign = line.charAt(0)
    if (sign === ' ' || sign === '-') oldLeft--
    if (sign === ' ' || sign === '+') newLeft--
    if (oldLeft < 0 || newLeft < 0) throw malformed(where)
    lines.push(line)
  }
  const isShort = oldLeft > 0 || newLeft > 0
  if (isShort && (cursor.sees(/^@@/) || !lacksOnlyContext(lines, oldLeft, newLeft))) throw malformed(where)
  if (runsOn(cursor, isShort ? /^/ : /^ /)) throw malformed(where)
  const oldStart = /\d+/.exec(header)?.[0]
  body.push(
    isShort ? `@@ -${oldStart},${Number(oldCount) - oldLeft} +${newStart},${Number(newCount) - newLeft} @@` : header,
  )
  for (const line of lines) body.push(line)
}

function takeHunks(cursor: Cursor, body: string[], { named }: { named: boolean }): void {
  let nextFree = 0
  while (cursor.sees(/^@@(?!@)/)) {
    const [, , start = 0, count = 1] = HUNK.exec(cursor.peek() ?? '') ?? []
    const first = Number(start) + (Number(count) === 0 ? 1 : 0)
    // Among bare hunks, going back can only mean another file.
    if (first < nextFree && !named) return
    if (first < nextFree) throw malformed(`at line ${cursor.index + 1}, where hunks overlap`)
    nextFree = first + Number(count)
    takeHunk(cursor, body)
    let blanks = 0
    while (cursor.peek(blanks) === '') blanks++
    if (cursor.sees(HUNK, blanks)) cursor.index += blanks
  }
}

function takeSection(cursor: Cursor): Section {
  const gitHeader: string[] = []
  const body: string[] = []
  if (cursor.sees(/^diff --git /)) {
    do gitHeader.push(cursor.take())
    while (cursor.sees(GIT_HEADER))
  }
  const headerEnd = `after line ${cursor.index}`
  if (cursor.atNames) body.push(cursor.take(), cursor.take())
  refuseOtherFormats(cursor)
  const names = body.length
  takeHunks(cursor, body, { named: names + gitHeader.length > 0 })
  if (body.length === names && (names > 0 || cursor.sees(/^--- \S/) || promisesHunks(gitHeader))) {
    throw malformed(headerEnd)
  }
  // A terminal pads the lines that are copied from it. A name that really ends in a space has a tab after it.
  const isPadded = [...gitHeader.filter((line) => line.startsWith('index ')), ...body.slice(0, names)].some((line) =>
    line.endsWith(' '),
  )
  if (!isPadded) return { gitHeader, body }
  return {
    gitHeader: gitHeader.map((line) => line.trimEnd()),
    body: body.map((line, at) => (at < names ? line.trimEnd() : line)),
  }
}

/** The ids of the empty file, by SHA-1 and SHA-256, and of no file. */
const NO_CONTENT = /\.\.(?:e69de29|473a0f4|0{7})/

function promisesHunks(gitHeader: readonly string[]): boolean {
  const last = gitHeader.at(-1) ?? ''
  if (last.startsWith('index ')) return !NO_CONTENT.test(last)
  return /^(?:diff --git|old mode|rename from|copy from|similarity index) /.test(last)
}

const startsSection = (cursor: Cursor): boolean =>
  cursor.sees(/^diff --git \S+ \S/) ||
  cursor.sees(HUNK) ||
  (cursor.atNames && (cursor.sees(/^@@/, 2) || cursor.peek(2) === undefined))

export function cutIntoSections(text: string): Sections {
  const found: Sections = { sections: [], others: [] }
  if (!MAYBE_DIFF.test(text)) return found
  const lines = (COLOURED_HEADER.test(text) ? stripVTControlCharacters(text) : text).split(
    text.includes('\n') ? '\n' : '\r',
  )
  if (lines.at(-1) === '') lines.pop()
  const cursor = new Cursor(lines)
  // Elsewhere an indented diff is a quotation, in a commit message or a comment.
  let mayIndent = true
  while (cursor.index < lines.length) {
    const raw = lines[cursor.index] ?? ''
    if (mayIndent) cursor.indent = INDENTED_START.exec(raw)?.[1] ?? ''
    if (raw.trim()) mayIndent = FENCE.test(raw)
    cursor.savedWithCrlf = raw.endsWith('\r')
    refuseOtherFormats(cursor)
    if (startsSection(cursor)) found.sections.push(takeSection(cursor))
    else found.others.push(cursor.take())
  }
  return found
}
