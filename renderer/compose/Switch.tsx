import type { ReactNode } from 'react'

interface SwitchProps {
  readonly checked: boolean
  readonly hint?: string
  readonly onChange: (checked: boolean) => void
  readonly children: ReactNode
}

export function Switch({ checked, hint, onChange, children }: SwitchProps) {
  return (
    <label className="row switch" title={hint}>
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  )
}
