import { type RefObject, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Finding } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { ask } from '../app/actions'
import { useCommand, useCommands } from '../app/commands'
import { host } from '../app/host'
import { columnOf } from '../board/columns'
import { actionsFor, dismiss } from '../triage/finding-actions'
import { useKeys } from '../ui/use-keys'

interface TriageOptions {
  readonly review: ReviewState
  readonly list: RefObject<HTMLElement | null>
  /** Every finding in the list, from the top. */
  readonly order: readonly Finding[]
  readonly finding: Finding | undefined
  /** The user selected it. One that only leads the list would give way once it is acted on. */
  readonly isChosen: boolean
  /** The file on show. */
  readonly path: string | undefined
  readonly onSelect: (finding: string) => void
}

/** Answers the keys and menus for the selected finding, and keeps the focus on its entry. */
export function useTriage({ review, list, order, finding, isChosen, path, onSelect }: TriageOptions) {
  const [dismissing, setDismissing] = useState<Finding | null>(null)
  const [menuFor, setMenuFor] = useState<string | null>(null)
  const wantsFocus = useRef(false)
  const hasActed = useRef(false)

  const select = useCallback(
    (id: string, by?: 'keyboard' | 'menu') => {
      wantsFocus.current = by === 'keyboard'
      if (by === 'menu') setMenuFor(id)
      onSelect(id)
    },
    [onSelect],
  )
  const at = finding ? order.indexOf(finding) : -1
  function step(by: number) {
    const next = (!finding && order.find(({ file }) => file === path)) || order[Math.max(0, at + by)]
    if (next && next !== finding) select(next.id, 'keyboard')
    else focusEntry()
  }
  const focusEntry = () => list.current?.querySelector<HTMLElement>('[aria-current="true"]')?.focus()

  // An entry that moves, or a button that goes, leaves the focus nowhere.
  useEffect(() => {
    const isLost = hasActed.current && document.activeElement === document.body
    if (wantsFocus.current || isLost) focusEntry()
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
      if (!isChosen) onSelect(finding.id)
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

  /** Then the next finding like it is selected, so that the list can be worked through. */
  async function confirmDismissal(reason: string, team: boolean) {
    if (!dismissing) return
    const next = [order[at + 1], order[at - 1]].find((other) => other && columnOf(other) === columnOf(dismissing))
    setDismissing(null)
    if ((await dismiss(review, dismissing, reason, team)) && next) select(next.id, 'keyboard')
  }

  return { actions, select, dismissing, confirmDismissal, cancelDismissal: () => setDismissing(null) }
}
