import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { attempt } from 'es-toolkit'
import type { ReviewRequest } from '../../shared/request'
import { enclosingProject, realOrAsGiven } from '../workspace/enclosing-project'

function folderOf({ input, root }: ReviewRequest): string | undefined {
  if (input.kind === 'git') return resolve(input.cwd)
  if (root) return resolve((input.kind === 'paths' && input.cwd) || '.', root)
  if (input.kind === 'paste' || input.copies) return undefined
  const first = resolve(input.cwd ?? '.', input.paths[0] ?? '.')
  return attempt(() => statSync(first).isDirectory())[1] ? first : dirname(first)
}

/** The folder under which a review is listed: the project around its input, or else the input's own. It grants nothing. */
export function projectOf(request: ReviewRequest): string | undefined {
  const folder = folderOf(request)
  return folder && realOrAsGiven(enclosingProject(folder) ?? folder)
}
