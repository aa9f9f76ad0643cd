import { z } from 'zod'
import type { Report } from '../../../shared/finding'
import { fenced, paragraphs } from '../../../shared/markdown'
import type { Trial } from '../../../shared/proof'
import { type Question, words } from '../../inference/question'
import { describeProblem } from '../material/problem'

const ProgramAnswer = z.object({ reason: words(300), program: z.string() })
const ConfirmAnswer = z.object({ reason: words(300), as_claimed: z.boolean() })

const RULES = `- Import and call the real code. Never copy, redefine or mock the code that the claim is about.
- Check for the right result, the one that the task, the documentation or the names call for. The check must fail while the problem is there, and pass after any correct fix. If the claim expects a result that is not the right one, check for the right one.
- Use one small, valid input that shows the claimed case.
- There is no network, and no input. Files can be written only in the current folder.`

const describeTrial = (program: string, { output }: Trial) =>
  `${fenced(program)}\nIt printed:\n${fenced(output || '(nothing)')}`

export interface Attempt {
  readonly program: string
  readonly trial: Trial
  /** Why it shows nothing. */
  readonly fault: string
}

export const programQuestion = (
  problem: Report,
  instructions: string,
  failed?: Attempt,
): Question<z.infer<typeof ProgramAnswer>> => ({
  purpose: 'prove',
  label: 'prover',
  answer: ProgramAnswer,
  isUrgent: problem.tier === 'BLOCKER',
  text: paragraphs(
    'A reviewer claims the problem below. Write a short test that shows whether it is real. It will be run on the code as it is.',
    RULES,
    instructions,
    `Answer with:
- "reason": the input and the right result for it, in one sentence; or why no run can show this problem
- "program": the whole test file; or empty if the problem is not about what the code does when it runs, or needs a server, a screen or a device`,
    describeProblem(problem),
    failed &&
      `An earlier test showed nothing. ${failed.fault} Mend it.\n${describeTrial(failed.program, failed.trial)}`,
  ),
})

/** Asked afresh, so that the model does not defend a test as its own. */
export const confirmQuestion = (
  problem: Report,
  program: string,
  trial: Trial,
): Question<z.infer<typeof ConfirmAnswer>> => ({
  purpose: 'prove',
  label: 'witness',
  answer: ConfirmAnswer,
  isUrgent: problem.tier === 'BLOCKER',
  text: paragraphs(
    'The test below was written to show the claimed problem, and it failed. Tests are often wrong, so check this one: is its input valid, is the result that it expects really the right one, and did it fail for the claimed reason?',
    `Answer with:
- "reason": what is right for that input and what the code did, in one sentence
- "as_claimed": true only if all three hold`,
    describeProblem(problem),
    `The test:\n${describeTrial(program, trial)}`,
  ),
})
