import { basename } from 'node:path'
import { memoize, partition } from 'es-toolkit'
import { Allow, parse as parsePartialJson } from 'partial-json'
import { z } from 'zod'
import type { Report } from '../../shared/finding'
import type { LineRange } from '../../shared/source'
import { submittedLines } from '../editing/draft'
import { type Span, spansOf } from '../editing/splices'
import { withoutMarks } from '../prompts/excerpt'
import { ReportedProblem } from '../prompts/review'
import { locate } from './locate'
import { touchesChange } from './scope'
import type { View, ViewedDraft } from './view'

/** The findings that were written whole before an answer broke off. */
export function salvage(text: string): ReportedProblem[] {
  try {
    const written = parsePartialJson(text.slice(text.indexOf('{')), Allow.COLLECTION)
    const { findings } = z.object({ findings: z.array(z.unknown()) }).parse(written)
    return findings.flatMap((finding) => ReportedProblem.safeParse(finding).data ?? [])
  } catch {
    return []
  }
}

/** Where a quote stands among the lines shown, the likeliest place first. */
function placesIn(draft: ViewedDraft, { quote, inside }: ReportedProblem): LineRange[] {
  const places = locate(draft.text, withoutMarks(quote), inside, visibleSpans(draft))
  return partition(
    places.map((span) => submittedLines(draft, span)),
    (lines) => touchesChange(draft.file, lines),
  ).flat()
}

/** Each finding of a view asks for these, and they take a walk through the whole file. */
const visibleSpans = memoize((draft: ViewedDraft) => spansOf(draft.text, draft.visible), {
  cache: new WeakMap() as Map<ViewedDraft, Span[]>,
})

/** Keeps the ids of one reviewer's pieces apart, even from a server that ignores the limit on findings. */
const MOST_PER_READING = 1000

/** A reviewer's problems as reports, each at the file and lines where its quote stands. */
export function reportsOf(problems: readonly ReportedProblem[], view: View, agent: string): Report[] {
  return problems.flatMap((problem, index) => {
    const isNamed = (path: string) => Number(path === problem.file) + Number(basename(path) === basename(problem.file))
    const drafts = view.drafts.toSorted((a, b) => isNamed(b.file.path) - isNamed(a.file.path))
    const places = drafts.map((draft) => ({ draft, lines: placesIn(draft, problem) }))
    const place = places.find(({ lines }) => lines.length > 0) ?? places[0]
    if (!place) return []

    // The same words for the same quote again mean its next occurrence.
    const isSame = ({ file, inside, quote, title }: ReportedProblem) =>
      file === problem.file && inside === problem.inside && quote === problem.quote && title === problem.title
    const lines = place.lines[problems.slice(0, index).filter(isSame).length] ?? place.lines[0] ?? null
    return {
      id: `${view.pass}-${agent}-${view.piece * MOST_PER_READING + index + 1}`,
      pass: view.pass,
      agent,
      tier: problem.tier,
      title: problem.title.trim() || 'Untitled finding',
      file: place.draft.file.path,
      lines,
      piece: view.piece,
      quote: withoutMarks(problem.quote),
      description: problem.failure.trim(),
      suggestion: problem.fix.trim(),
    }
  })
}
