import picomatch from 'picomatch'

export type Matcher = (path: string) => boolean

/** As in `.gitignore`: a glob with no slash inside it matches at any depth, and a folder's covers all that it holds. */
function spelledOut(glob: string): string[] {
  const trimmed = glob.replace(/\/+$/, '')
  const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`
  return trimmed && anchored ? [anchored, `${anchored}/**`] : []
}

export function matching(globs: readonly string[] = []): Matcher {
  const matches = picomatch(globs.flatMap(spelledOut), { dot: true, nonegate: true })
  return (path) => matches(path)
}
