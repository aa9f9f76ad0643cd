import { basename } from 'node:path'
import { groupBy, partition, sumBy } from 'es-toolkit'
import { CrosscheckError } from '../../shared/errors'
import { refuseIfTooLarge } from '../../shared/limits'
import type { Skipped } from '../../shared/source'
import { extensionOf, isProseLanguage, languageOfLabel } from '../workspace/language'
import { parseDiff } from './diff/parse-diff'
import { readDiff } from './diff/read-diff'
import { withHunkHeaders } from './diff/sketch'
import { type Fence, splitAtFences, withoutIndent } from './fences'
import type { Intake, RawFile } from './intake'
import { reader } from './reader'

const DOCUMENT_NAME = /^(readme|changelog|contributing|history|news|license|security|claude|agents|skill)\b/i
/** A heading or front matter. Mercurial starts a patch with what looks like one. */
const TITLE = /^(# (?!HG changeset)|---[ \t]*[\r\n]+\w+:|[^\r\n]{1,100}\r?\n={3,20}[ \t]*\r?\n)/
const CHAT_VOICE = /^(sure|certainly|of course)[,!]|\b(let me know if|hope this helps|(would you like|want) me to)\b/i
const COMMAND_LABEL = /^(sh|bash|zsh|shell|console|powershell|cmd)$/
const OUTPUT_LABEL = /^(te?xt|plain(text)?|output|console|log|traceback|mermaid|math)$/
const LONG_PROSE = 3000
/** A titled paste is a document from this many times as much prose as code. A file has a name to speak for it. */
const WORDS_TO_CODE = 3

const lengthOf = (lines: readonly string[]) => sumBy(lines, (line) => line.trim().length)

/** In a document the words are the point and any code illustrates them; in a chat answer it is the other way round. */
export function isDocument(text: string, name = ''): boolean {
  if (DOCUMENT_NAME.test(basename(name))) return true
  const { fences, prose, unfenced } = splitAtFences(text)
  if (fences.length > 0 && prose.some((line) => CHAT_VOICE.test(line))) return false
  const firstHunk = unfenced.findIndex((line) => line.trimStart().startsWith('@@ -'))
  const words = lengthOf(firstHunk < 0 ? unfenced : unfenced.slice(0, firstHunk))
  const fenced = sumBy(fences, ({ label, body }) => (COMMAND_LABEL.test(label) ? 0 : lengthOf(body)))
  const code = lengthOf(unfenced) - words + fenced
  if (TITLE.test(text.trimStart())) return words >= code * (name ? 1 : WORDS_TO_CODE)
  return firstHunk < 0 && words > LONG_PROSE && words > code * 10
}

const CODE_LINE = /[{};]$|^("""|'''|\/\*|\*\/|\/\/|#!)|^(def|class|import|from|func|return|const|let) |^[\w.]+ = /
/** The fences of a commit's message are not part of its change. */
const COMMIT = /^(commit [0-9a-f]{7}|From [0-9a-f]{40} |# HG changeset)/
const DIFF_START = /^\s*(diff -|--- \S.*\s+\+\+\+ \S|@@ |Index: |commit [0-9a-f]{7}|From [0-9a-f]{40} )/
const NUMBERED_HUNK = /^[ \t>]*@@+ -\d/m

function isDiff({ label, body }: Fence): boolean {
  const text = body.join('')
  if (/^(u?diff|patch)$/.test(label)) return /^\s*(?:[+-]|diff -)/m.test(text)
  const mayBeOutput = !languageOfLabel(label) || OUTPUT_LABEL.test(label) || COMMAND_LABEL.test(label)
  return NUMBERED_HUNK.test(text) && (DIFF_START.test(text) || (mayBeOutput && !text.includes('<<')))
}

function diffOf({ body, indent, line }: Fence): string {
  const lines = body.map((text) => withoutIndent(text, indent))
  const isSketch = !NUMBERED_HUNK.test(lines.join('')) && lines.some((text) => /^[+-]/.test(text))
  return (isSketch ? withHunkHeaders(lines, line) : lines).join('')
}

/** Why a diff cannot be read, if it cannot. */
function faultOf(diff: string): string | undefined {
  try {
    return parseDiff(diff).files.length > 0 ? undefined : 'It holds no unified diff.'
  } catch (error) {
    if (error instanceof CrosscheckError) return error.message
    throw error
  }
}

async function readDiffs(fences: readonly Fence[], unfenced: string, root: string | undefined) {
  const diffs = fences.map((fence) => ({
    path: `the diff at line ${fence.line}`,
    diff: diffOf(fence),
    line: fence.line,
  }))
  if (NUMBERED_HUNK.test(unfenced)) diffs.push({ path: 'the diff outside the fences', diff: unfenced, line: 1 })
  const unread: Skipped[] = []
  const readable: string[] = []
  for (const { path, diff, line } of diffs) {
    // Blank lines make a fault's line number that of the answer.
    const reason = faultOf(diff) && faultOf('\n'.repeat(line - 1) + diff)
    if (reason) unread.push({ path, reason, unread: true })
    else readable.push(diff.endsWith('\n') ? diff : `${diff}\n`)
  }
  // As one text, so that the limits and the names of files hold over all of them.
  const change = await readDiff(readable.join('```\n'), root ? { root } : {})
  return { change, unread }
}

interface Answer {
  readonly text: string
  readonly name?: string | undefined
  /** Of the blocks that have no label. */
  readonly language?: string | undefined
}

/** One file for each language, all with the whole text, so that lines count as submitted. */
async function readCode(fences: readonly Fence[], { text, name, language: chosen }: Answer): Promise<RawFile[]> {
  const blocks = await Promise.all(
    fences.map(async ({ label, line, body }) => ({
      language:
        (label === 'diff' ? undefined : languageOfLabel(label)) ??
        chosen ??
        (await reader.run('guessLanguage', body.join(''))),
      range: { line, endLine: line + body.length - 1 },
    })),
  )
  const groups = Object.entries(groupBy(blocks, ({ language }) => language))
  return groups.map(([language, group]) => {
    const file = { text, language, shown: group.map(({ range }) => range) }
    if (!name) return { ...file, path: `paste${extensionOf(language)}` }
    return groups.length === 1 ? { ...file, path: name } : { ...file, path: `${name} (${language})`, realPath: name }
  })
}

/** Each fenced block ends as code, as a change, or in `skipped`. Null for a text that is no chat answer. */
export async function readChatAnswer(answer: Answer, root?: string): Promise<Intake | null> {
  const { text, name } = answer
  const { fences, prose, unfenced } = splitAtFences(text)
  // Source code has fences too, in its doc comments and strings.
  const isSource = text.startsWith('#!') || prose.filter((line) => CODE_LINE.test(line)).length > prose.length * 0.2
  if (fences.length === 0 || isSource || prose.some((line) => COMMIT.test(line)) || isDocument(text, name)) return null

  const [diffs, others] = partition(
    fences.filter(({ body }) => lengthOf(body) > 0),
    isDiff,
  )
  const [outputs, blocks] = partition(others, ({ label }) => OUTPUT_LABEL.test(label))
  if (blocks.length > 0) refuseIfTooLarge(name ?? 'The paste', Buffer.byteLength(text))
  const { change, unread } = await readDiffs(diffs, unfenced.join(''), root)
  const code = await readCode(blocks, answer)
  if (!change && unread.length === 0 && code.every(({ language = '' }) => isProseLanguage(language))) return null

  const notCode = outputs.map(({ line, label }) => ({
    path: `the block at line ${line}`,
    reason: `marked as ${label}, not code`,
    unread: false,
  }))
  const skipped = [...(change?.skipped ?? []), ...unread, ...notCode]
  if (change && code.length === 0) return { ...change, skipped }
  const files = [...code, ...(change?.files ?? [])]
  return { title: files.map(({ path }) => path).join(', ') || (name ?? 'the paste'), mode: 'file', files, skipped }
}
