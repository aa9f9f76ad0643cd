import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from 'diff'
import type { Edit } from '../../shared/edit'
import type { SourceFile } from '../../shared/source'
import { editableFiles, type ReviewState } from '../../shared/state'
import { sectionsOf } from '../workspace/sections'

const CONTEXT_LINES = 3

/** The accepted edits as a unified diff of the files' own bytes; empty if there are none. */
export function patchOf(state: ReviewState): string {
  const { edits, request } = state
  const prefix = request?.patchPrefix ? `${request.patchPrefix}/` : ''
  const edited = new Set(edits.map(({ file }) => file))
  return editableFiles(state)
    .filter(({ path }) => edited.has(path))
    .map((file) => {
      const hunks = hunksOf(file, edits)
      const path = prefix + (file.realPath ?? file.path).replace(/^\.?\//, '')
      const names = { oldFileName: `a/${path}`, newFileName: `b/${path}`, oldHeader: undefined, newHeader: undefined }
      return hunks.length ? formatPatch({ ...names, hunks }, FILE_HEADERS_ONLY) : ''
    })
    .join('')
}

/** Of a bare diff only the hunks are known, so each is compared by itself and takes no context from beyond it. */
function hunksOf(file: SourceFile, edits: readonly Edit[]): StructuredPatchHunk[] {
  const hunks: StructuredPatchHunk[] = []
  let growth = 0
  for (const { line, before, after } of sectionsOf(file, edits, file.change && file.shown)) {
    const mark = line === 1 && file.disk?.mark === 'utf-8' ? '\uFEFF' : ''
    const patch = structuredPatch('', '', mark + before, mark + after, undefined, undefined, { context: CONTEXT_LINES })
    for (const hunk of patch.hunks) {
      const oldStart = hunk.oldStart + line - 1
      hunks.push({ ...hunk, oldStart, newStart: oldStart + growth })
      growth += hunk.newLines - hunk.oldLines
    }
  }
  return hunks
}
