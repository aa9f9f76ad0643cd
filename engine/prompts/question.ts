import { z } from 'zod'
import type { Report } from '../../shared/finding'
import type { Purpose } from '../../shared/model'
import { fenced, inline, labelled, paragraphs } from './markup'

/** The part of a prompt that follows the code, and the shape of its answer. */
export interface Question<Answer> {
  readonly purpose: Purpose
  /** Names the asker in the window, and sets apart the seeds of calls that ask the same. */
  readonly label: string
  readonly text: string
  readonly answer: z.ZodType<Answer>
}

/** A sentence's worth of characters. */
const ECHO_LENGTH = 50

/** The grammar ends a runaway string before the back end can see the loop, which would then pass for an answer. */
const ranInCircles = (text: string, maxLength: number) =>
  text.length >= maxLength && text.slice(0, -ECHO_LENGTH).includes(text.slice(-ECHO_LENGTH - 2, -2))

/** The grammar stops a string at this length. A longer one from a server is still an answer. */
export const words = (maxLength: number) =>
  z
    .string()
    .refine((text) => !ranInCircles(text, maxLength), 'it began to repeat itself')
    .meta({ maxLength })

export const describeProblem = (problem: Report): string =>
  paragraphs(
    `Title: ${inline(problem.title)}\nFile: ${inline(problem.file)}`,
    problem.quote && fenced(problem.quote),
    problem.quote && !problem.lines && 'That quote was not found in the file.',
    labelled('How it fails', problem.description),
  )
