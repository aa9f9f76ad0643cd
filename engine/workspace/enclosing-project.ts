import { readdir, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'

const REPOSITORY = /^\.(git|hg|svn|jj)$/
const MARKER =
  /^(package\.json|pyproject\.toml|setup\.(py|cfg)|requirements\.txt|Package\.swift|Podfile|go\.mod|Cargo\.toml|Gemfile|pom\.xml|build\.gradle(\.kts)?|composer\.json|(AGENTS|CLAUDE|REVIEW)\.md|\.crosscheck|.+\.(xcodeproj|xcworkspace|sln))$/

const real = (path: string): Promise<string> => realpath(path).catch(() => path)

/** The nearest repository that holds a file or folder, or else the nearest project; never the home folder or above. */
export async function enclosingProject(path: string): Promise<string | null> {
  const home = await real(homedir())
  let marked: string | null = null
  for (let folder = resolve(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (`${home}/`.startsWith(`${await real(folder)}/`)) break
    const names = await readdir(folder).catch(() => [])
    if (names.some((name) => REPOSITORY.test(name))) return folder
    if (names.some((name) => MARKER.test(name))) marked ??= folder
  }
  return marked
}

/** The top of the repository that holds a file or folder, spelled as the path is. */
export async function enclosingRepository(path: string): Promise<string | null> {
  const project = await enclosingProject(path)
  const names = project ? await readdir(project).catch(() => []) : []
  return names.some((name) => REPOSITORY.test(name)) ? project : null
}
