import { z } from 'zod'
import type { Finding } from '../../../shared/finding'
import { bullets, fenced, labelled, paragraphs } from '../../../shared/markdown'
import { type Question, words } from '../../inference/question'
import { describeProblem } from '../material/problem'

const Answer = z.object({ answer: words(2000), edit: words(500).default('') })

const EARLIER_EXCHANGES = 4

/** `diff` is the edit that stands for the finding, which the material already holds. */
export function authorsQuestion(
  finding: Finding,
  diff: string | undefined,
  question: string,
): Question<z.infer<typeof Answer>> {
  const { votes, rejections, conversation = [], standing } = finding
  const earlier = conversation.filter(({ answer }) => answer).slice(-EARLIER_EXCHANGES)
  return {
    purpose: 'ask',
    label: 'answerer',
    answer: Answer,
    isUrgent: true,
    text: paragraphs(
      'The author has a question about the finding below. Answer it plainly, from the code. If the author is right and the finding is wrong, say so.',
      `Answer with:
- "answer": a few sentences for the author, with a short piece of code if that helps
- "edit": empty, unless the author asks for a fix or for a different one. Then say in one or two sentences what an editor should change. Do not claim that it is done`,
      describeProblem(finding),
      labelled('Suggested fix', finding.suggestion),
      votes.length > 0 &&
        `Skeptics said:\n${bullets(votes.map(({ real, reason }) => `${real ? 'Real' : 'Not real'}: ${reason}`))}`,
      standing.kind !== 'confirmed' && 'The finding was dropped or set aside.',
      diff && `This fix has been made, and the material shows the code with it:\n${fenced(diff)}`,
      !diff && rejections.length > 0 && labelled('The last edit for it was rejected', rejections.at(-1)?.reason ?? ''),
      ...earlier.flatMap((one) => [
        labelled('The author asked', one.question),
        labelled('You answered', one.answer ?? ''),
      ]),
      labelled('The author asks', question),
    ),
  }
}
