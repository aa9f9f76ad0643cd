import type { KeyboardEvent, ReactNode } from 'react'
import { Badge } from './Badge'

interface TabsProps<Name> {
  readonly tabs: readonly { readonly name: Name; readonly count?: number; readonly panel: ReactNode }[]
  readonly selected: Name
  readonly onSelect: (name: Name) => void
  /** Stands at the far end of the tabs. */
  readonly action?: ReactNode
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 }

export function Tabs<Name extends string>({ tabs, selected, onSelect, action }: TabsProps<Name>) {
  const at = tabs.findIndex(({ name }) => name === selected)

  function step({ key, currentTarget }: KeyboardEvent) {
    if (!STEPS[key]) return
    const next = currentTarget.querySelectorAll('button')[(at + STEPS[key] + tabs.length) % tabs.length]
    next?.focus()
    next?.click()
  }

  return (
    <>
      <div className="tab-bar">
        <div className="tabs" role="tablist" onKeyDown={step}>
          {tabs.map(({ name, count }) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === selected}
              tabIndex={name === selected ? 0 : -1}
              onClick={() => onSelect(name)}
            >
              {name}
              {count ? <Badge word={String(count)} tone="neutral" /> : null}
            </button>
          ))}
        </div>
        {action}
      </div>
      <div className="tab-panel" role="tabpanel" aria-label={selected}>
        {tabs[at]?.panel}
      </div>
    </>
  )
}
