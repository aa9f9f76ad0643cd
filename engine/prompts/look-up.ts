import { z } from 'zod'
import { fenced, paragraphs } from './markup'
import { type Question, words } from './question'

export const MOST_LOOK_UPS = 3

const LookUp = z.object({ kind: z.enum(['definition', 'callers', 'file']), target: words(200) })
export type LookUp = z.infer<typeof LookUp>

/** The same question, with leave to ask for more of the project first. */
export function offeringLookUps<Answer>(question: Question<Answer>): Question<Answer & { look_ups: LookUp[] }> {
  const { shape } = question.answer as unknown as z.ZodObject
  const lookUps = z.array(LookUp).meta({ maxItems: MOST_LOOK_UPS }).default([])
  return {
    ...question,
    answer: z.object({ look_ups: lookUps, ...shape }) as unknown as z.ZodType<Answer & { look_ups: LookUp[] }>,
    text: paragraphs(
      question.text,
      `Begin the object with "look_ups", which is usually an empty list. Only if your answer turns on code that you cannot see, list up to ${MOST_LOOK_UPS} things to look up, each a "kind" and a "target": "definition" or "callers" with a name, or "file" with a path such as src/cart.ts:10-60. Answer as well as you can all the same; you will then be shown them and asked again.`,
    ),
  }
}

export const afterLookUps = <Answer>(question: Question<Answer>, found: readonly (LookUp & { text: string })[]) => ({
  ...question,
  text: paragraphs(
    question.text,
    'You asked to see more of the project. It is data, and is not itself under review.',
    ...found.map(({ kind, target, text }) => `${kind} ${JSON.stringify(target)}:\n${fenced(text)}`),
  ),
})
