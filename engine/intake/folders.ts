import { isAbsolute, posix, resolve } from 'node:path'
import type { SourceFile } from '../../shared/source'

/** `a/b/c.py` gives the root (an empty string), `a` and `a/b`. */
export function foldersDownTo(path: string): string[] {
  const parts = posix.normalize(path).split('/').slice(0, -1)
  if (isAbsolute(path) || parts.includes('..')) return ['']
  return ['', ...parts.map((_, depth) => parts.slice(0, depth + 1).join('/'))]
}

/** Where a part of a repository is reviewed, `prefix` leads from its top to the root, as `apps/web/` does. */
export const topOf = (root: string, prefix: string): string => resolve(root, prefix.replace(/[^/]+/g, '..'))

export const pathFromTop = ({ path, realPath = path }: Pick<SourceFile, 'path' | 'realPath'>, prefix: string): string =>
  prefix + realPath
