import { Fragment, type ReactNode } from 'react'

/** Short facts in a row. A line breaks between two of them, never between a number and its unit. */
export function Facts({ facts }: { facts: readonly ReactNode[] }) {
  const shown = facts.filter(Boolean)
  return (
    <p className="facts small muted">
      {shown.map((fact, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a fact has no identity but its place
        <Fragment key={index}>
          <span>
            {fact}
            {index < shown.length - 1 && ' ·'}
          </span>{' '}
        </Fragment>
      ))}
    </p>
  )
}
