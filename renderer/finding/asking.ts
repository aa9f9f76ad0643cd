import { create } from 'zustand'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { showProblem } from '../app/actions'
import { host } from '../app/host'
import { useApp } from '../app/store'

interface Question {
  readonly finding: string
  readonly question: string
  /** How many exchanges the finding had before it. */
  readonly turn: number
}

/** By review, which takes one at a time: a call does not say which finding it answers. */
export const useQuestions = create<Readonly<Record<string, Question | undefined>>>(() => ({}))

/** False if the question never reached the finding's conversation, where any later failure is shown. */
export async function askAbout({ id: review }: ReviewState, finding: Finding, question: string): Promise<boolean> {
  const turn = finding.conversation?.length ?? 0
  useQuestions.setState({ [review]: { finding: finding.id, question, turn } })
  const result = await host.askFinding({ review, finding: finding.id, question })
  useQuestions.setState({ [review]: undefined })
  if (result.ok || useApp.getState().reviews[review]?.findings[finding.id]?.conversation?.[turn]) return true
  showProblem(result.failure.message)
  return false
}
