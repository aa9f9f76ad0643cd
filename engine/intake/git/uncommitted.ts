import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { difference, range, uniqBy } from 'es-toolkit'
import type { Git } from '../../../platform/git/git'
import { headOrNothing, listUntracked, openRepository } from '../../../platform/git/repository'
import { CrosscheckError } from '../../../shared/errors'
import { MAX_DIFF_BYTES, refuseIfTooLarge, refuseIfTooMany } from '../../../shared/limits'
import { splitLines } from '../../../shared/lines'
import type { Skipped } from '../../../shared/source'
import { NO_CHOICE } from '../globs'
import { isKeyStore } from '../secrets/names'
import { reasonByFolder } from '../skip'
import {
  type Change,
  diskOf,
  excludedAmong,
  keyStoreAt,
  readChanges,
  renamed,
  SUBMODULE_MODE,
  skippedByName,
} from './changes'
import { NOT_TEXT, obstacleAt, readWorkTree } from './contents'
import { filteredAmong } from './filters'

async function readUntracked(git: Git, paths: readonly string[]): Promise<Change[]> {
  const changes: Change[] = []
  let size = 0
  for (const path of paths) {
    git.signal?.throwIfAborted()
    const content = await readWorkTree(git.folder, path)
    if (content === NOT_TEXT && isKeyStore(path)) changes.push(keyStoreAt(path, 'added'))
    else if (!('text' in content)) changes.push({ path, ...content })
    else if (content.text === '') changes.push({ path, reason: 'empty', unread: false })
    else {
      const { text } = content
      size += Buffer.byteLength(text)
      refuseIfTooLarge('The text of the untracked files', size, MAX_DIFF_BYTES)
      const change = { added: range(1, splitLines(text).length + 1), removed: [] }
      changes.push({ path, status: 'added', change, text, whole: true, disk: diskOf(git, path, content) })
    }
  }
  return changes
}

/** Git would run a submodule's own configuration to look into it, so each is opened as safely as its parent. */
async function readSubmodules(git: Git, pathspecs: readonly string[]): Promise<Change[]> {
  const index = await git.list(['ls-files', '-z', '--stage', '--', ...pathspecs])
  const entries = index.filter((entry) => entry.startsWith(SUBMODULE_MODE))
  const changes: Change[] = []
  for (const path of new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))) {
    const folder = join(git.folder, path)
    if (!existsSync(join(folder, '.git'))) continue
    try {
      const inner = await openRepository(folder, git.signal)
      if (inner?.folder !== folder) throw new CrosscheckError('input', 'It is not a repository of its own.')
      changes.push(...(await readUncommitted(inner, [])).map((change) => renamed(change, (name) => `${path}/${name}`)))
    } catch (error) {
      if (!(error instanceof CrosscheckError)) throw error
      changes.push({ path, reason: `a submodule that cannot be read. ${error.message}`, unread: true })
    }
  }
  return changes
}

/** A folder of packages that is not ignored is listed once, and not file by file. */
function topmostSkipped(path: string): string {
  const folders = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))
  return folders.find(reasonByFolder) ?? path
}

/** The work tree against a commit, the last if none is given, with untracked files as added, and the same within each submodule. */
export async function readUncommitted(
  git: Git,
  pathspecs: readonly string[],
  since?: string,
  choice = NO_CHOICE,
): Promise<Change[]> {
  const [head, untracked] = await Promise.all([since ?? headOrNothing(git), listUntracked(git, pathspecs)])
  const wanted = untracked.filter((path) => !choice.excludes(path) && !skippedByName(path, choice.includes))
  refuseIfTooMany('The change', wanted.length)
  const touched = await git.list(['diff', '--name-only', '-z', '--no-renames', head, '--', ...pathspecs])
  const left: Skipped[] = await filteredAmong(git, head, [...touched, ...wanted])
  const isLeft = new Set(left.map(({ path }) => path))
  for (const path of touched.filter((path) => !isLeft.has(path))) {
    const obstacle = await obstacleAt(git.folder, path)
    if (obstacle) left.push({ path, ...obstacle })
  }
  const without = left.map(({ path }) => `:(exclude,literal)${path}`)
  const tracked = await readChanges(git, {
    sides: [head],
    pathspecs: [...pathspecs, ...without],
    inWorkTree: true,
    choice,
  })
  refuseIfTooMany('The change', tracked.length + wanted.length)
  return [
    ...tracked,
    ...left,
    ...excludedAmong(untracked, choice),
    ...(await readUntracked(
      git,
      wanted.filter((path) => !isLeft.has(path)),
    )),
    ...uniqBy(
      difference(untracked, wanted).flatMap((path) => skippedByName(topmostSkipped(path)) ?? []),
      ({ path }) => path,
    ),
    ...(await readSubmodules(git, pathspecs)),
  ]
}
