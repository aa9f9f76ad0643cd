import { parse } from 'partial-json'
import type { ReviewState } from '../../shared/state'

/** The answer so far, out of the unfinished JSON that the model is writing. */
export function answerSoFar({ calls }: Pick<ReviewState, 'calls'>): string {
  const call = Object.values(calls).findLast(({ purpose }) => purpose === 'ask')
  if (call?.status !== 'answering') return ''
  try {
    const { answer } = parse(call.answer.slice(call.answer.indexOf('{')))
    return typeof answer === 'string' ? answer : ''
  } catch {
    return ''
  }
}
