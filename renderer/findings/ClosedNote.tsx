import { memo } from 'react'
import type { Finding } from '../../shared/finding'
import { TIERS } from '../finding/marks'
import { TierIcon } from '../finding/TierIcon'
import { CodeSpans } from '../ui/CodeSpans'

interface ClosedNoteProps {
  readonly finding: Finding
  /** It stands at one of the finding's other places. */
  readonly isRepeat: boolean
  readonly onOpen: (finding: string, by: 'keyboard') => void
}

/** A finding under its line, until it is selected. */
export const ClosedNote = memo(({ finding, isRepeat, onOpen }: ClosedNoteProps) => (
  <div className="note-row">
    <button type="button" className="note closed" onClick={() => onOpen(finding.id, 'keyboard')}>
      <TierIcon tier={finding.tier} />
      <span className="grow">
        <span className="note-title">
          {isRepeat && <span className="muted">Also here: </span>}
          <CodeSpans text={finding.title} />
        </span>
        {!isRepeat && (
          <span className="note-failure muted">
            <CodeSpans text={finding.description} />
          </span>
        )}
      </span>
      <span className="label">{TIERS[finding.tier].word}</span>
    </button>
  </div>
))
