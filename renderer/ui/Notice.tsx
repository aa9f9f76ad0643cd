import { Info, OctagonAlert, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'

const ICONS = { neutral: Info, warning: TriangleAlert, danger: OctagonAlert }

export function Notice({
  tone,
  action,
  children,
}: {
  tone: keyof typeof ICONS
  action?: ReactNode
  children: ReactNode
}) {
  const Icon = ICONS[tone]
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'note'}>
      <Icon size={14} />
      <div className="grow prose">{children}</div>
      {action}
    </div>
  )
}
