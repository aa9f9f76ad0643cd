import { basename } from 'node:path'
import { Allow, parse as parsePartialJson } from 'partial-json'
import { z } from 'zod'
import type { Report } from '../../shared/finding'
import { findingsThatAre } from '../../shared/state'
import { submittedLines } from '../editing/draft'
import { MOST_FINDINGS, ReportedProblem, reviewQuestion } from '../prompts/review'
import { reviewerNamed } from '../prompts/roster'
import { together } from './asker'
import { locate } from './locate'
import type { AskingRun, View } from './run'

/** Stage 1: every reviewer reads the code at once, and each one's findings appear as it finishes. */
export async function review(run: AskingRun, view: View): Promise<void> {
  const known = findingsThatAre(run.journal.state, 'confirmed', 'dropped', 'found')
  await together(run.plan.agents.map((agent) => hearReviewer(run, view, agent, known)))
}

async function hearReviewer(run: AskingRun, view: View, agent: string, known: readonly Report[]): Promise<void> {
  const { journal, asker, request } = run
  const { pass } = view
  const hasTask = Boolean(request.task?.trim())
  const brief = reviewerNamed(agent).brief(view.drafts.map(({ file }) => file))
  const question = reviewQuestion({ agent, brief, hasTask, known, tests: journal.state.testRuns.at(-1) })

  let reply = await asker.attempt(view, question, 1)
  // A second try could come back with less, so it is made only when there is nothing to lose.
  if (!reply.ok && salvage(reply.text).length === 0) reply = await asker.attempt(view, question, 2)

  const problems = reply.ok ? reply.answer.findings : salvage(reply.text)
  for (const report of reportsOf(problems, view, agent)) journal.emit({ type: 'found', report })

  if (!reply.ok) {
    journal.emit({ type: 'reviewed', pass, agent, summary: `Failed. ${reply.failure}`, failed: true })
    journal.emit({ type: 'incomplete', reason: `The ${agent} reviewer failed in pass ${pass}. ${reply.failure}` })
    return
  }
  const { intent, summary } = reply.answer
  if (!hasTask && intent.trim()) journal.emit({ type: 'intent-assumed', intent: intent.trim() })
  journal.emit({ type: 'reviewed', pass, agent, summary: summary.trim(), failed: false })
  if (problems.length === MOST_FINDINGS && problems.at(-1)?.tier !== 'NIT') {
    const reason = `The ${agent} reviewer reached its limit of ${MOST_FINDINGS} findings, so there may be more.`
    journal.emit({ type: 'incomplete', reason })
  }
}

/** The findings that were written whole before an answer broke off. */
function salvage(text: string): ReportedProblem[] {
  try {
    const { findings } = z.object({ findings: z.array(z.unknown()) }).parse(parsePartialJson(text, Allow.COLLECTION))
    return findings.flatMap((finding) => ReportedProblem.safeParse(finding).data ?? [])
  } catch {
    return []
  }
}

function reportsOf(problems: readonly ReportedProblem[], view: View, agent: string): Report[] {
  return problems.flatMap((problem, index) => {
    const isNamed = (path: string) => Number(path === problem.file) + Number(basename(path) === basename(problem.file))
    const drafts = view.drafts.toSorted((a, b) => isNamed(b.file.path) - isNamed(a.file.path))
    const places = drafts.map((draft) => ({ draft, spans: locate(draft.text, problem.quote, problem.inside) }))
    const place = places.find(({ spans }) => spans.length > 0) ?? places[0]
    if (!place) return []

    // The same words for the same quote again mean its next occurrence.
    const isSame = ({ file, inside, quote, title }: ReportedProblem) =>
      file === problem.file && inside === problem.inside && quote === problem.quote && title === problem.title
    const span = place.spans[problems.slice(0, index).filter(isSame).length] ?? place.spans[0]
    return {
      id: `${view.pass}-${agent}-${index + 1}`,
      pass: view.pass,
      agent,
      tier: problem.tier,
      title: problem.title.trim() || 'Untitled finding',
      file: place.draft.file.path,
      lines: span ? submittedLines(place.draft, span) : null,
      quote: problem.quote,
      description: problem.failure.trim(),
      suggestion: problem.fix.trim(),
    }
  })
}
