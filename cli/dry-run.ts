import { partition, range, uniq } from 'es-toolkit'
import { planReview } from '../engine/pipeline/plan'
import { piecesForPreview } from '../engine/stages/material/pieces'
import { reviewersOfAll } from '../engine/stages/review/roster'
import { lineInGit, removedLinesOf } from '../engine/workspace/changed-lines'
import { describeLines } from '../shared/coverage'
import { lineCount, splitLines } from '../shared/lines'
import type { ReviewRequest } from '../shared/request'
import type { SourceFile } from '../shared/source'
import { count, oneLine } from '../shared/words'
import { printable } from './terminal'

/** The plan as programs read it. A name here never changes; more may be added. */
export async function previewOf(request: ReviewRequest) {
  const plan = await planReview(request)
  const pieces = await piecesForPreview(plan, request)
  return {
    files: plan.files.map((file) => ({
      path: file.realPath ?? file.path,
      status: file.status ?? 'file',
      language: file.language,
      domain: file.domain,
      changed_lines: uniq(changedLines(file).map((line) => lineInGit(file, line))),
      removed_lines: removedLinesOf(file).length,
    })),
    skipped: plan.skipped.map(({ path, reason, unread }) => ({ path, reason, ...(unread && { unread }) })),
    agents: reviewersOfAll(pieces, plan, request),
    pieces,
  }
}

function changedLines({ change, shown, text }: SourceFile): number[] {
  if (change) return change.added
  return (shown ?? [{ line: 1, endLine: splitLines(text).length }]).flatMap(({ line, endLine }) =>
    range(line, endLine + 1),
  )
}

const listed = (heading: string, files: readonly { path: string; reason: string }[]): string[] =>
  files.length > 0 ? [heading, ...files.map(({ path, reason }) => `  ${path}  ${reason}`)] : []

export function describePreview({ files, skipped, agents, pieces }: Awaited<ReturnType<typeof previewOf>>): string {
  const [unread, harmless] = partition(skipped, (file) => file.unread === true)
  const lines = [
    `Would review ${count(files.length, 'file')}`,
    ...files.map(({ path, status, language, domain, changed_lines, removed_lines }) => {
      const added = count(changed_lines.length, status === 'file' ? 'line' : 'added line')
      const size = removed_lines > 0 ? `${added}, ${removed_lines.toLocaleString('en-US')} removed` : added
      return `  ${path}  ${uniq([status, language, domain, size])
        .filter((fact) => fact !== 'file')
        .join(' · ')}`
    }),
    ...listed('Skipped', harmless),
    ...listed('Unread, so the review would be incomplete', unread),
    `Reviewers: ${agents.join(', ')}`,
    ...pieces.flatMap((piece, index) => [
      `Piece ${index + 1} of ${pieces.length}`,
      ...piece.map(({ path, ranges, removed = [] }) => `  ${path}:${describeLines(ranges, lineCount(removed))}`),
    ]),
  ]
  return printable(`${lines.map(oneLine).join('\n')}\n`)
}
