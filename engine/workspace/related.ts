import { sortBy, uniq } from 'es-toolkit'
import { gapBetween, toLf } from '../../shared/lines'
import type { LineRange, SourceFile } from '../../shared/source'
import { linesAtStake, oldSideOf, removedLinesOf } from './changed-lines'
import { excerptsAt } from './look-up'
import { type Excerpt, renderExcerpts } from './look-up-text'
import { parse } from './parser'
import type { Workspace } from './workspace'

interface Shown {
  readonly file: SourceFile
  readonly visible: readonly LineRange[]
  readonly rows: readonly { readonly text: string }[]
}

const MOST_NAMES = 30
/** A name that is in more files than this is the language's or a library's, or too common to say much. */
const MOST_FILES = 40
/** With more, there is no telling which is meant. */
const MOST_DEFINITIONS = 2
const LONGEST_ENTRY = 1200
const CALLED = /(?<![\w$])[A-Za-z_$][\w$]{2,}(?=\()|(?<=<)[A-Z]\w+/g

const familyOf = (language: string) => (['typescript', 'tsx'].includes(language) ? 'javascript' : language)

/** The functions and types whose first line the change alters or removes. */
async function resignedIn(file: SourceFile, signal: AbortSignal): Promise<string[]> {
  const lines = removedLinesOf(file).map(({ text }) => text)
  if (!file.change || lines.length === 0) return []
  const code = { text: toLf(oldSideOf(file.text, file.change)), language: file.language }
  return (await parse('declaredOn', { code, lines }, signal)) ?? []
}

/**
 * What nearly every reviewer would look up, in at most about so many characters: the uses of what the change declares
 * differently, then the definitions of what its lines call. What is shown already is left out.
 */
export async function relatedCode(
  workspace: Workspace,
  shown: readonly Shown[],
  characters: number,
  signal: AbortSignal,
) {
  const code = shown.map(({ file }) => file).filter(({ kind }) => kind === 'code')
  if (!workspace.project || characters <= 0 || code.length === 0) return []
  const families = new Set(code.map(({ language }) => familyOf(language)))
  const sources = (await workspace.sources()).files.filter(({ language }) => families.has(familyOf(language)))
  const isNew = ({ file, line, endLine }: Excerpt) =>
    !shown.some(
      (it) => it.file.path === file.path && it.visible.some((range) => gapBetween(range, { line, endLine }) === 0),
    )

  const resigned: string[] = []
  for (const file of code) resigned.push(...(await resignedIn(file, signal)))
  // A long file is in several pieces, and each needs only what its own lines call.
  const inView = new Set(shown.flatMap(({ rows }) => rows.map(({ text }) => text.trimEnd())))
  const lines = code.flatMap(linesAtStake).filter((line) => inView.has(line.trimEnd()))
  const called = lines.flatMap((line) => line.match(CALLED) ?? [])
  const wanted = [
    ...uniq(resigned)
      .slice(0, MOST_NAMES / 2)
      .map((name) => ({ name, task: 'usesOf' as const })),
    // A long name is likelier to be the project's own.
    ...sortBy(
      uniq(called).map((name) => ({ name, task: 'definitionsOf' as const })),
      [({ name }) => -name.length],
    ).slice(0, MOST_NAMES),
  ]

  const entries: string[] = []
  let room = characters
  for (const { name, task } of wanted) {
    if (room < LONGEST_ENTRY / 4) break
    const files = sources.filter(({ text }) => text.includes(name))
    const places = files.length > 0 && files.length <= MOST_FILES && (await parse(task, { name, files }, signal))
    if (!places || (task === 'definitionsOf' && (places.length > MOST_DEFINITIONS || places[0]?.isByName))) continue
    const found = renderExcerpts(excerptsAt(places, files, workspace).filter(isNew), Math.min(room, LONGEST_ENTRY))
    const text = (found && (await parse('withoutSecrets', found, signal))) ?? ''
    if (text) entries.push(`${task === 'usesOf' ? 'Uses' : 'Definition'} of ${name}:\n${text}`)
    room -= text.length
  }
  return entries
}
