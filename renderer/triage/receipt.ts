import { create } from 'zustand'
import type { Result } from '../../shared/api'
import { showProblem } from '../app/actions'

export interface Receipt {
  readonly text: string
  readonly undo?: () => unknown
}

/** What the user's last action did, where the screen would not show it. */
export const useReceipt = create<{ receipt: Receipt | null }>(() => ({ receipt: null }))

export const showReceipt = (receipt: Receipt | null): void => useReceipt.setState({ receipt })

/** Whether the call succeeded. The user is told either way. */
export async function carryOut(call: Promise<Result<unknown>>, receipt: Receipt | null = null): Promise<boolean> {
  const result = await call
  showProblem(result.ok ? null : result.failure.message)
  showReceipt(result.ok ? receipt : null)
  return result.ok
}

export const copy = (text: string, what: string): Promise<void> =>
  navigator.clipboard.writeText(text).then(
    () => showReceipt({ text: `Copied ${what}.` }),
    () => showProblem(`Could not copy ${what}. Click in the window and try again.`),
  )
