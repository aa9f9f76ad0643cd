import { readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { attempt } from 'es-toolkit'

const REPOSITORY = /^\.(git|hg|svn|jj)$/
const MARKER =
  /^(package\.json|pyproject\.toml|setup\.(py|cfg)|requirements\.txt|Package\.swift|Podfile|go\.mod|Cargo\.toml|Gemfile|pom\.xml|build\.gradle(\.kts)?|composer\.json|(AGENTS|CLAUDE|REVIEW)\.md|\.crosscheck|.+\.(xcodeproj|xcworkspace|sln))$/

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder))[1] ?? []

export const realOrAsGiven = (path: string): string =>
  attempt<string, Error>(() => realpathSync.native(path))[1] ?? path

/** The nearest repository that holds a file or folder, or else the nearest project; never the home folder or above. */
export function enclosingProject(path: string): string | null {
  const home = realOrAsGiven(homedir())
  let marked: string | null = null
  for (let folder = resolve(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (`${home}/`.startsWith(`${realOrAsGiven(folder)}/`)) break
    const names = namesIn(folder)
    if (names.some((name) => REPOSITORY.test(name))) return folder
    if (names.some((name) => MARKER.test(name))) marked ??= folder
  }
  return marked
}

/** The top of the repository that holds a file or folder, spelled as the path is. */
export function enclosingRepository(path: string): string | null {
  const project = enclosingProject(path)
  const names = project ? namesIn(project) : []
  return names.some((name) => REPOSITORY.test(name)) ? project : null
}
