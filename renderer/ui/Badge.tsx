import type { Mark } from './tone'

export function Badge({ word, tone }: Mark) {
  return (
    <span className="badge" data-tone={tone}>
      {word}
    </span>
  )
}
