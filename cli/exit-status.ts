import { type Failure, isRefusal } from '../shared/errors'
import type { Verdict } from '../shared/finding'

export const WRONG_USE = 2
export const INCOMPLETE = 3

export const VERDICT_STATUS: Readonly<Record<Verdict, number>> = {
  APPROVED: 0,
  'APPROVED WITH SUGGESTIONS': 0,
  'CHANGES REQUESTED': 1,
  INCOMPLETE,
}

export const failureStatus = (failure: Failure): number => (isRefusal(failure) ? WRONG_USE : INCOMPLETE)
