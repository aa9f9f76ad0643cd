import { realpath, stat } from 'node:fs/promises'
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { uniqBy } from 'es-toolkit'
import pLimit from 'p-limit'
import { CrosscheckError, Unreadable } from '../../shared/errors'
import { refuseIfTooMany } from '../../shared/limits'
import type { ReviewInput } from '../../shared/request'
import { readTarget, skippedAs, type Target } from './file'
import { listFolder } from './folder'
import { type Choice, NO_CHOICE, renaming } from './globs'
import type { Contents, Intake } from './intake'
import { refuseUnreadable } from './read-file'
import { EXCLUDED } from './skip'
import { isPatchName } from './text'

const FILES_AT_ONCE = 16
const NAMES_IN_TITLE = 3

/** Null if `path` is outside the folder. */
function pathWithin(folder: string, path: string): string | null {
  const inner = relative(folder, path)
  return inner.split(sep)[0] === '..' || isAbsolute(inner) ? null : inner.replaceAll(sep, '/')
}

/** A path that does not exist is kept as a file, so that reading it says what is wrong. */
async function locate(absolute: string) {
  const real = await realpath(absolute).catch(() => null)
  const isFolder = real !== null && (await stat(real).catch(refuseUnreadable(absolute))).isDirectory()
  return { absolute, real: real ?? absolute, exists: real !== null, isFolder }
}

function titleOf(paths: readonly string[]): string {
  const names = paths.slice(0, NAMES_IN_TITLE).map((path) => basename(path))
  const more = paths.length - names.length
  return more > 0 ? `${names.join(', ')} and ${more} more` : names.join(', ')
}

/** One file that cannot be read does not stop the review of the others. */
async function readAmongMany(target: Target, root?: string, signal?: AbortSignal): Promise<Contents | Intake> {
  try {
    return await readTarget(target, root, signal)
  } catch (error) {
    if (!(error instanceof CrosscheckError) || target.origin === 'alone') throw error
    return skippedAs(target.path, error instanceof Unreadable ? error.problem : error.message, true)
  }
}

export async function readPaths(
  { paths, cwd = '.' }: Extract<ReviewInput, { kind: 'paths' }>,
  givenRoot?: string,
  signal?: AbortSignal,
  choiceFrom: (origin: string) => Choice = () => NO_CHOICE,
): Promise<Intake> {
  refuseIfTooMany('The input', new Set(paths).size)
  const named = uniqBy(await Promise.all(paths.map((path) => locate(resolve(cwd, path)))), ({ real }) => real)
  const only = named.length === 1 ? named[0] : undefined
  const root = givenRoot ?? (only?.isFolder ? only.absolute : undefined)
  const base = await locate(root ?? resolve(cwd))
  const choice = choiceFrom(base.absolute)

  const places = named.map((place) => {
    const resolved = pathWithin(base.real, place.real)
    const spelled = pathWithin(base.absolute, place.absolute)
    const path = root && place.exists ? resolved : (spelled ?? resolved)
    if (root && path === null) {
      const remedy = 'Choose a root that holds it, or paste its text.'
      throw new CrosscheckError('input', `${place.absolute} is outside the project's root, ${root}. ${remedy}`)
    }
    return { ...place, path: path ?? place.absolute }
  })

  const targets = new Map<string, Target>()
  const passedOver: Contents[] = []
  for (const { absolute, real, path } of places.filter(({ isFolder }) => !isFolder)) {
    targets.set(real, { absolute, path, origin: only ? 'alone' : 'named' })
  }
  for (const { absolute, real, path } of places.filter(({ isFolder }) => isFolder)) {
    const nameOf = (inner: string) => (path ? `${path}/${inner}` : inner)
    const listing = await listFolder(absolute, signal, renaming(choice, nameOf))
    const skipped = listing.skipped.filter((entry) => !targets.has(join(real, entry.path)))
    passedOver.push({ files: [], skipped: skipped.map((entry) => ({ ...entry, path: nameOf(entry.path) })) })
    for (const inner of listing.paths.filter((inner) => !targets.has(join(real, inner)))) {
      targets.set(join(real, inner), { absolute: join(absolute, inner), path: nameOf(inner), origin: 'found' })
    }
    refuseIfTooMany('The input', targets.size)
  }

  const read = await pLimit(FILES_AT_ONCE).map(targets.values(), (target) => {
    signal?.throwIfAborted()
    // A patch is only the wrapping: the globs apply to the files that it changes.
    if (choice.excludes(target.path) && !isPatchName(target.path)) return skippedAs(target.path, EXCLUDED)
    return readAmongMany({ ...target, isIncluded: choice.includes(target.path) }, root, signal)
  })
  const all = [...read, ...passedOver]
  return {
    title: titleOf(named.map(({ absolute }) => absolute)),
    mode: read.find((contents): contents is Intake => 'mode' in contents)?.mode ?? 'file',
    claim: read.flatMap((contents) => ('claim' in contents && contents.claim) || []).join('\n\n'),
    files: all.flatMap(({ files }) => files),
    skipped: uniqBy(
      all.flatMap(({ skipped }) => skipped),
      ({ path, reason }) => `${path}\0${reason}`,
    ),
    ...(root && { root }),
  }
}
