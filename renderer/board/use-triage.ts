import { type RefObject, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { useCommand, useCommands } from '../app/commands'
import { host } from '../app/host'
import { actionsFor, dismiss } from '../triage/finding-actions'
import { useKeys } from '../ui/use-keys'
import { columnOf } from './columns'

interface TriageOptions {
  readonly review: ReviewState
  readonly board: RefObject<HTMLElement | null>
  /** Every card, as the board reads. */
  readonly order: readonly Finding[]
  readonly finding: Finding | undefined
  readonly onSelect: (finding: string | null) => void
}

/** Answers the keys and menus for the selected finding, and keeps the focus on its card. */
export function useTriage({ review, board, order, finding, onSelect }: TriageOptions) {
  const [dismissing, setDismissing] = useState<Finding | null>(null)
  const [menuFor, setMenuFor] = useState<string | null>(null)
  const wantsFocus = useRef(false)
  const hasActed = useRef(false)

  const select = useCallback(
    (id: string | null, by?: 'keyboard' | 'menu') => {
      wantsFocus.current = by === 'keyboard'
      if (by === 'menu') setMenuFor(id)
      onSelect(id)
    },
    [onSelect],
  )
  const at = finding ? order.indexOf(finding) : -1
  function step(by: number) {
    const next = order[Math.max(0, at + by)]
    if (next === finding) focusCard()
    else if (next) select(next.id, 'keyboard')
  }
  const focusCard = () => board.current?.querySelector<HTMLElement>('.card[aria-pressed="true"]')?.focus()

  // A card that changes column, or a button that goes, leaves the focus nowhere.
  useEffect(() => {
    const isLost = hasActed.current && document.activeElement === document.body
    if (wantsFocus.current || isLost) focusCard()
    wantsFocus.current = false
  })
  useEffect(() => {
    const leave = () => {
      hasActed.current = false
    }
    window.addEventListener('pointerdown', leave)
    return () => window.removeEventListener('pointerdown', leave)
  }, [])

  const actions = (finding ? actionsFor(review, finding, () => setDismissing(finding)) : []).map((action) => ({
    ...action,
    run() {
      if (!action.enabled || dismissing || !finding) return
      hasActed.current = true
      onSelect(finding.id)
      void action.run()
    },
  }))
  const run = (name: string | null | undefined) => actions.find(({ command }) => command === name)?.run()
  const runLatest = useEffectEvent(run)
  useCommands(
    actions.flatMap(({ command, enabled }) => (enabled && !dismissing ? command : [])),
    run,
  )
  useCommand('next-finding', () => step(1), at < order.length - 1)
  useCommand('previous-finding', () => step(-1), order.length > 0)
  useKeys({ j: () => step(1), k: () => step(-1), ...Object.fromEntries(actions.map(({ key, run }) => [key, run])) })

  const showMenu = useEffectEvent(async () => {
    setMenuFor(null)
    runLatest(
      await ask(host.contextMenu(actions.map(({ command, label, enabled }) => ({ id: command, label, enabled })))),
    )
  })
  useEffect(() => {
    if (menuFor) void showMenu()
  }, [menuFor])

  /** Then the next card of the same column is selected, so that a column can be worked through. */
  async function confirmDismissal(reason: string, team: boolean) {
    if (!dismissing) return
    const next = [order[at + 1], order[at - 1]].find((other) => other && columnOf(other) === columnOf(dismissing))
    setDismissing(null)
    if ((await dismiss(review, dismissing, reason, team)) && next) select(next.id, 'keyboard')
  }

  return { actions, select, dismissing, confirmDismissal, cancelDismissal: () => setDismissing(null) }
}
