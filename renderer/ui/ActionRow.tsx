import type { ReactNode } from 'react'

/** One row of a group: what it is on the left, its controls on the right. */
export function ActionRow({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <div>
      <div className="row">
        <div className="grow">
          <h3>{title}</h3>
          <p className="small muted prose">{hint}</p>
        </div>
        {children}
      </div>
    </div>
  )
}
