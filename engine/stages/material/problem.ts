import { otherPlacesOf, type Report, repeatsOf } from '../../../shared/finding'
import { fenced, inline, labelled, paragraphs } from '../../../shared/markdown'
import type { Proof } from '../../../shared/proof'

/** A report by itself, or a finding with the reports that were merged into it. */
export type Claim = Report & { readonly reports?: readonly Report[]; readonly proof?: Proof }

const MOST_OTHER_PLACES = 3

function describeRepeats(problem: Claim): string | false {
  const lines = repeatsOf(problem).map(({ lines }) => lines?.line)
  return (
    lines.length > 0 &&
    `The same rule also matches at ${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')} of the file as submitted. The problem is real if it holds at any one place, and fixed only when it is fixed at all of them.`
  )
}

function describeRun({ proof }: Claim): string | false {
  if (!proof?.program || proof.outcome === 'not run') return false
  const result =
    proof.outcome === 'passed'
      ? 'It passed, so the code does right in the case that it checks.'
      : `It failed, and must pass once the problem is fixed:\n${fenced(proof.before?.output ?? '')}`
  return `This test of the claim was run on the code as submitted:\n${fenced(proof.program.text)}\n${result}`
}

export const describeProblem = (problem: Claim): string =>
  paragraphs(
    `Title: ${inline(problem.title)}\nFile: ${inline(problem.file)}`,
    problem.quote && fenced(problem.quote),
    problem.removed && 'The change removes those lines.',
    labelled('How it fails', problem.description),
    describeRepeats(problem),
    describeRun(problem),
    ...otherPlacesOf(problem)
      .filter(({ file }) => file !== problem.file)
      .slice(0, MOST_OTHER_PLACES)
      .map(
        ({ file, quote }) =>
          `It was also reported in ${inline(file)}, which counts as much:\n${fenced(quote.slice(0, 300))}`,
      ),
  )
