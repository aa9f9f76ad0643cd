import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff'
import { revisedText } from '../../shared/edit'
import type { ReviewState } from '../../shared/state'

/** The accepted edits as a unified diff; empty if there are none. */
export function patchOf({ plan, edits }: ReviewState): string {
  return (plan?.files ?? [])
    .map((file) => {
      const path = file.path.replace(/^\.?\//, '')
      const patch = structuredPatch(
        `a/${path}`,
        `b/${path}`,
        file.text,
        revisedText(file, edits),
        undefined,
        undefined,
        {
          context: 3,
        },
      )
      return patch.hunks.length ? formatPatch(patch, FILE_HEADERS_ONLY) : ''
    })
    .join('')
}
