import type { Failure } from '../shared/errors'
import type { Verdict } from '../shared/finding'

export const WRONG_USE = 2
export const INCOMPLETE = 3

export const VERDICT_STATUS: Readonly<Record<Verdict, number>> = {
  APPROVED: 0,
  'APPROVED WITH SUGGESTIONS': 0,
  'CHANGES REQUESTED': 1,
  INCOMPLETE,
}

export const failureStatus = ({ code }: Failure): number =>
  ['usage', 'input', 'too-long'].includes(code) ? WRONG_USE : INCOMPLETE
