import { ChevronRight, type LucideIcon } from 'lucide-react'
import { type ReactNode, useState } from 'react'

/** A whole screen that holds one column of sections. */
export function Page(props: { title: string; subtitle?: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <div className="screen">
      <header className="title-bar">
        <h1>{props.title}</h1>
        <span className="grow truncate muted">{props.subtitle}</span>
        {props.actions}
      </header>
      <div className="page">
        <div className="page-column">{props.children}</div>
      </div>
    </div>
  )
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="section">
      <h2 className="label">{title}</h2>
      {children}
    </section>
  )
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon size={22} strokeWidth={1.5} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  )
}

/** Draws its content only while it is open. Until the user chooses, it follows `openByDefault`. */
export function Fold(props: { summary: ReactNode; openByDefault?: boolean; children: ReactNode }) {
  const [choice, setChoice] = useState<boolean | null>(null)
  const isOpen = choice ?? props.openByDefault ?? false
  return (
    <details
      className="fold"
      open={isOpen}
      onToggle={({ target, currentTarget }) => {
        if (target === currentTarget && currentTarget.open !== isOpen) setChoice(currentTarget.open)
      }}
    >
      <summary>
        <ChevronRight className="chevron" size={13} />
        {props.summary}
      </summary>
      {isOpen && props.children}
    </details>
  )
}
