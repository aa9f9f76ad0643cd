import { memo } from 'react'
import { Tier } from '../../shared/finding'
import type { ReviewState } from '../../shared/state'
import { TIERS } from '../finding/marks'
import { reviewerName } from '../review/wording'
import { Button } from '../ui/Button'
import { Select } from '../ui/Select'
import { type Filter, NO_FILTER } from './columns'

interface FiltersProps {
  readonly findings: ReviewState['findings']
  readonly hasManyFiles: boolean
  readonly filter: Filter
  readonly onChange: (filter: Filter) => void
}

export const Filters = memo(({ findings, hasManyFiles, filter, onChange }: FiltersProps) => {
  const distinct = (key: 'file' | 'agent') => [...new Set(Object.values(findings).map((report) => report[key]))].sort()
  const options = {
    tier: Tier.options.map((value) => ({ value, word: `${TIERS[value].word}s` })),
    file: distinct('file').map((value) => ({ value, word: value })),
    reviewer: distinct('agent').map((value) => ({ value, word: reviewerName(value) })),
  }
  const useful = (['tier', 'file', 'reviewer'] as const).filter((key) => key !== 'file' || hasManyFiles)
  return (
    <>
      {useful.map((key) => (
        <Select
          key={key}
          label={`Filter by ${key}`}
          options={[{ value: '', word: `All ${key}s` }, ...options[key]]}
          value={filter[key]}
          onChange={(value) => onChange({ ...filter, [key]: value })}
        />
      ))}
      {Object.values(filter).some(Boolean) && (
        <Button variant="quiet" onClick={() => onChange(NO_FILTER)}>
          Clear filters
        </Button>
      )}
    </>
  )
})
