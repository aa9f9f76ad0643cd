import { z } from 'zod'
import type { Report } from '../../shared/finding'
import type { Purpose } from '../../shared/model'
import { fenced, paragraphs } from './markup'

/** The part of a prompt that follows the code, and the shape of its answer. */
export interface Question<Answer> {
  readonly purpose: Purpose
  /** Names the asker in the window, and sets apart the seeds of calls that ask the same. */
  readonly label: string
  readonly text: string
  readonly answer: z.ZodType<Answer>
}

/** The grammar stops a string at this length. It is not validated: a longer one from a server is still an answer. */
export const words = (maxLength: number) => z.string().meta({ maxLength })

export const describeProblem = (problem: Report): string =>
  paragraphs(
    `Title: ${problem.title}\nFile: ${problem.file}`,
    problem.quote && fenced(problem.quote),
    problem.quote && !problem.lines && 'That quote was not found in the file.',
    `How it fails: ${problem.description}`,
  )
