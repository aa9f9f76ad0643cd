import { revisedText } from '../../shared/edit'
import type { Finding } from '../../shared/finding'
import { confirmedFindings, editFor, type ReviewState, verificationOf } from '../../shared/state'
import { placeOf } from '../../shared/words'
import { bullets, fenced, paragraphs } from '../prompts/markup'
import { patchOf } from './patch'

const describeOpen = (finding: Finding) =>
  paragraphs(
    `### ${finding.tier} (${verificationOf(finding)}): ${finding.title}`,
    `At ${placeOf(finding)}, counted before the edits.`,
    finding.lines && fenced(finding.quote),
    finding.description,
    `Suggested fix: ${finding.suggestion}`,
    finding.rejections.length > 0 &&
      `Edits tried and rejected:\n${bullets(finding.rejections.map(({ reason }) => reason))}`,
  )

/** A prompt for a stronger agent: the task, the code, what is open and what was tried. */
export function handoff(state: ReviewState): string {
  const { request, plan, rating, incomplete } = state
  const open = confirmedFindings(state).filter((finding) => !editFor(state, finding))
  const patch = patchOf(state)
  const task = request?.task?.trim() || (state.assumedIntent && `None was given. Assumed: ${state.assumedIntent}`)
  return `${paragraphs(
    'A local review of the code below left doubts. Check each open finding for yourself, fix those that are real, and look for what the review missed.',
    rating && `Confidence: ${rating.confidence}. ${rating.reason}`,
    task && `## Task\n\n${task}`,
    '## Open findings',
    ...(open.length ? open.map(describeOpen) : ['None.']),
    incomplete.length > 0 && `## What the review did not cover\n\n${bullets(incomplete)}`,
    patch && `## Edits made so far\n\n${fenced(patch, 'diff')}`,
    patch ? '## Code, with those edits' : '## Code',
    ...(plan?.files ?? []).map((file) => `${file.path}\n${fenced(revisedText(file, state.edits), file.language)}`),
  )}\n`
}
