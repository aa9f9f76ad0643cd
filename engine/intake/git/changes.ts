import { join } from 'node:path'
import { sumBy, uniq } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import { MAX_FILE_BYTES, refuseIfTooMany } from '../../../shared/limits'
import { isCheckoutOf } from '../../../shared/lines'
import type { Skipped } from '../../../shared/source'
import { changeIn, hunksBetween, lastLineOf, whyNoLines } from '../diff/new-side'
import { type FileDiff, parseDiff } from '../diff/parse-diff'
import { asFragment } from '../diff/read-diff'
import { foldersDownTo } from '../folders'
import type { Choice, Matcher } from '../globs'
import type { RawFile } from '../intake'
import { isKeyStore } from '../secrets/names'
import { EXCLUDED, reasonByPath, unlessIncluded } from '../skip'
import { type Content, LINK, MISSING, NOT_TEXT, readStored, readWorkTree, type Text, TOO_LARGE } from './contents'

export type Change = RawFile | Skipped

const LINK_MODE = '120000'
export const SUBMODULE_MODE = '160000'
const CONTEXT_LINES = 20

const isFile = ({ mode }: FileDiff): boolean => mode !== LINK_MODE && mode !== SUBMODULE_MODE

/** Asked before reading, so that a huge lock file does not count as unread. */
export function skippedByName(path: string, includes?: Matcher): Skipped | null {
  const reason = unlessIncluded(reasonByPath(path, 'found'), includes?.(path) ?? false)
  return reason ? { path, reason, unread: false } : null
}

/** Git shows no lines for UTF-16, or for a file with the `-diff` attribute. */
const compareTexts = (file: FileDiff, before: Content | undefined, after: string): FileDiff => ({
  ...file,
  binary: false,
  hunks: hunksBetween(before && 'text' in before ? before.text : '', after),
})

/** If git calls a blob binary and it is too large to look at, git is believed. */
const refusalOf = ({ path, binary }: FileDiff, refusal: Exclude<Content, Text>): Skipped => ({
  path,
  ...(binary && refusal === TOO_LARGE ? NOT_TEXT : refusal),
})

function readDeleted(listed: FileDiff, before: Content = MISSING): Change {
  if (!('text' in before)) return refusalOf(listed, before)
  const file = listed.binary ? compareTexts(listed, before, '') : listed
  return whyNoLines(file) ?? asFragment(file)
}

/** A line stands in for the bytes, so that the file can be the place of a finding. */
export const keyStoreAt = (path: string, status: RawFile['status']): RawFile => ({
  path,
  status,
  text: 'binary\n',
  change: { added: [1], removed: [] },
})

export const diskOf = (git: Git, path: string, { mark }: Text): RawFile['disk'] => ({
  path: join(git.folder, path),
  mark,
})

async function readChange(
  git: Git,
  listed: FileDiff,
  blobs: ReadonlyMap<string, Content>,
  comparison: Comparison,
): Promise<Change> {
  const { path } = listed
  const { inWorkTree } = comparison
  if (listed.mode === LINK_MODE) return { path, ...LINK }
  const early = listed.binary && isFile(listed) ? null : whyNoLines(listed)
  if (early) return early
  if (listed.mode === SUBMODULE_MODE) return asFragment(listed)
  const unwanted = skippedByName(path, comparison.choice?.includes)
  if (unwanted) return unwanted
  if (listed.status === 'deleted') return readDeleted(listed, blobs.get(listed.oldId ?? ''))

  const onDisk = await readWorkTree(git.folder, path)
  const content = inWorkTree ? onDisk : (blobs.get(listed.newId ?? '') ?? MISSING)
  if (content === TOO_LARGE && !listed.binary) return readHunksOnly(git, listed, comparison)
  if (content === NOT_TEXT && isKeyStore(path)) return keyStoreAt(path, listed.status)
  if (!('text' in content)) return inWorkTree ? { path, ...content } : refusalOf(listed, content)
  const { text } = content
  const file = listed.binary ? compareTexts(listed, blobs.get(listed.oldId ?? ''), text) : listed
  const unchanged = whyNoLines(file)
  if (unchanged) return unchanged
  const same = 'text' in onDisk && isCheckoutOf(onDisk.text, text) ? onDisk : undefined
  return {
    path,
    status: file.status,
    change: changeIn(text, file.hunks),
    text: same?.text ?? text,
    whole: true,
    disk: same && diskOf(git, path, same),
  }
}

/** What to compare: the arguments of `git diff` before its `--`, and those after. */
export interface Comparison {
  readonly sides: readonly string[]
  readonly pathspecs: readonly string[]
  readonly inWorkTree?: boolean
  readonly choice?: Choice
}

async function diffOf(git: Git, { sides, pathspecs }: Comparison, context: number) {
  const options = [`--unified=${context}`, '--full-index', '--find-renames']
  return parseDiff((await git.run(['diff', ...options, ...sides, '--', ...pathspecs])).stdout.toString())
}

/** A file that is too large to read whole is judged by the size of its change. */
async function readHunksOnly(git: Git, listed: FileDiff, comparison: Comparison): Promise<Change> {
  const { path, status, hunks } = listed
  const size = sumBy(hunks, ({ lines }) => sumBy(lines, ({ length }) => length + 1))
  if (status === 'added' || Math.max(size, lastLineOf(hunks)) > MAX_FILE_BYTES) {
    return refusalOf(listed, TOO_LARGE)
  }
  const alone = { ...comparison, pathspecs: [`:(literal)${path}`] }
  const [withContext] = status === 'modified' ? (await diffOf(git, alone, CONTEXT_LINES)).files : []
  return asFragment(withContext ?? listed)
}

/** A folder that is excluded as a whole is listed once. */
export function excludedAmong(paths: readonly string[], { excludes }: Choice): Skipped[] {
  const topmost = (path: string) => foldersDownTo(path).find((folder) => folder && excludes(folder)) ?? path
  return uniq(paths.filter(excludes).map(topmost)).map((path) => ({ path, reason: EXCLUDED, unread: false }))
}

export async function readChanges(git: Git, comparison: Comparison): Promise<Change[]> {
  const { inWorkTree = false, choice, sides, pathspecs } = comparison
  // Left out of the diff itself, so that they count towards none of its limits.
  const listing = ['diff', '--name-only', '-z', '--no-renames', ...sides, '--', ...pathspecs]
  const excluded = choice ? excludedAmong(await git.list(listing), choice) : []
  const without = excluded.map(({ path }) => `:(exclude,literal)${path}`)
  const { files, mentioned } = await diffOf(git, { sides, pathspecs: [...pathspecs, ...without] }, 0)
  refuseIfTooMany('The change', files.length)
  const ids = files
    .filter((file) => isFile(file) && !skippedByName(file.path, comparison.choice?.includes))
    .flatMap(({ binary, oldId, newId, status }) => [
      ...(oldId && (status === 'deleted' || (binary && status !== 'added')) ? [oldId] : []),
      ...(newId && !inWorkTree && status !== 'deleted' ? [newId] : []),
    ])
  const blobs = await readStored(git, ids)
  const changes: Change[] = []
  for (const file of files) {
    git.signal?.throwIfAborted()
    changes.push(await readChange(git, file, blobs, comparison))
  }
  return [...changes, ...mentioned, ...excluded]
}

/** The same change, under the name that it has from another folder. */
export const renamed = <T extends Change>(change: T, rename: (path: string) => string): T => ({
  ...change,
  path: rename(change.path),
})
