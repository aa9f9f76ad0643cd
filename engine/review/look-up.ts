import { addressesReviewer } from '../prompts/addressing'
import { afterLookUps, MOST_LOOK_UPS, offeringLookUps } from '../prompts/look-up'
import type { Question } from '../prompts/question'
import type { Reply } from './asker'
import type { AskingRun } from './run'

type Ask = <Answer>(question: Question<Answer>) => Promise<Reply<Answer>>

/**
 * Asks with one round of look-ups, if the review has a project to look in. If the second call fails, `guess` is the
 * first answer, which by the model's own account was given without enough to go on.
 */
export async function askWithLookUps<Answer>(
  run: AskingRun,
  question: Question<Answer>,
  ask: Ask,
): Promise<Reply<Answer> & { readonly guess?: Answer }> {
  const { project, journal, room, signal, asker } = run
  if (!project) return ask(question)
  const first = await ask(offeringLookUps(question))
  if (!first.ok || first.answer.look_ups.length === 0) return first

  const lookUps = first.answer.look_ups.slice(0, MOST_LOOK_UPS)
  const found = []
  for (const lookUp of lookUps) {
    journal.emit({ type: 'looked-up', agent: question.label, ...lookUp })
    const answer = await project.lookUp(lookUp, signal)
    const text = addressesReviewer(answer) ? 'It is withheld, because it holds words addressed to a reviewer.' : answer
    const share = room.lookUps / lookUps.length / asker.model.countTokens(text)
    found.push({ ...lookUp, text: share < 1 ? `${text.slice(0, Math.floor(text.length * share))}\n(cut short)` : text })
  }
  const second = await ask(afterLookUps(question, found))
  return second.ok ? second : { ...second, guess: first.answer }
}
