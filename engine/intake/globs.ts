import picomatch from 'picomatch'

export type Matcher = (path: string) => boolean

/** As in `.gitignore`: a glob with no slash inside it matches at any depth, and a folder's covers all that it holds. */
function spelledOut(glob: string): string[] {
  const trimmed = glob.replace(/\/+$/, '')
  const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`
  return trimmed && anchored ? [anchored, `${anchored}/**`] : []
}

/** Whether it spells a path from some folder, and does not match at any depth. */
export const isAnchored = (glob: string): boolean => spelledOut(glob).some((one) => !one.startsWith('**'))

export function matching(globs: readonly string[] = []): Matcher {
  const matches = picomatch(globs.flatMap(spelledOut), { dot: true, nonegate: true })
  return (path) => path !== '' && matches(path)
}

/** Whether a folder has to be opened to find what the globs match. A bare `**` opens none: it would open them all. */
export function leadingTo(globs: readonly string[]): Matcher {
  const folders = globs
    .flatMap(spelledOut)
    .flatMap((glob) => Array.from(glob.matchAll(/[^*]\//g), ({ index }) => glob.slice(0, index + 1)))
  const [isAbove, isWithin] = [picomatch(folders, { dot: true, nonegate: true }), matching(globs)]
  return (folder) => isAbove(folder) || isWithin(folder)
}

/** What the user and the team say of a path, as the review names it. */
export interface Choice {
  readonly excludes: Matcher
  readonly includes: Matcher
  readonly includesWithin: Matcher
}

export const NO_CHOICE: Choice = { excludes: () => false, includes: () => false, includesWithin: () => false }

/** For paths that count from somewhere else. */
export const renaming = (choice: Choice, rename: (path: string) => string): Choice => ({
  excludes: (path) => choice.excludes(rename(path)),
  includes: (path) => choice.includes(rename(path)),
  includesWithin: (path) => choice.includesWithin(rename(path)),
})
