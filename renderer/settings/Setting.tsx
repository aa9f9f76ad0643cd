import type { ReactNode } from 'react'

/** One row of a group: what it is on the left, its control on the right. */
export function Setting({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <div>
      <div className="row">
        <div className="grow">
          <h3>{title}</h3>
          <p className="small muted">{hint}</p>
        </div>
        {children}
      </div>
    </div>
  )
}
