import type { Preview } from '../../../shared/api/inputs'
import type { ReviewRequest } from '../../../shared/request'
import { effortOf, type SourceFile } from '../../../shared/source'
import { planReview } from '../../pipeline/plan'
import { piecesForPreview } from '../../stages/material/pieces'
import { reviewerNames, reviewersOfAll } from '../../stages/review/roster'
import { changedLineCount } from '../../workspace/changed-lines'
import { extensionOf } from '../../workspace/language'
import type { ReviewService } from '../service'
import { estimateSeconds } from './estimate'

function colourAs([file]: readonly SourceFile[]): string {
  if (file?.change) return 'paste.diff'
  if (file?.cells) return 'paste.json'
  return file?.shown ? 'paste.md' : `paste${extensionOf(file?.language ?? 'text')}`
}

export async function previewReview(
  request: ReviewRequest,
  service: ReviewService,
  signal: AbortSignal,
): Promise<Preview> {
  const plan = await planReview(request, signal)
  const pieces = await piecesForPreview(plan, request, signal)
  const speed = service.recentSpeed()
  return {
    files: plan.files.map((file) => ({
      path: file.path,
      language: file.language,
      domain: file.domain,
      lines: changedLineCount([file]),
      status: file.status ?? null,
      adviceOnly: file.adviceOnly ?? false,
    })),
    skipped: plan.skipped,
    rules: plan.project.rules.map(({ source }) => source),
    reviewers: reviewersOfAll(pieces, plan, request),
    effort: effortOf(request, plan.project),
    roster: reviewerNames(plan.project),
    pieces: pieces.length,
    seconds: speed && estimateSeconds(plan, pieces, speed),
    colourAs: colourAs(plan.files),
  }
}
