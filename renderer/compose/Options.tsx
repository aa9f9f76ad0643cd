import type { Effort } from '../../shared/request'
import { Domain } from '../../shared/request'
import { changeDraft } from '../app/actions'
import { DOMAIN_NAMES } from '../review/wording'
import { Segmented } from '../ui/Segmented'
import { Select } from '../ui/Select'
import type { Draft } from './draft'

const DOMAINS = [
  { value: 'auto', word: 'Automatic' } as const,
  ...Domain.options.map((value) => ({ value, word: DOMAIN_NAMES[value] })),
]

const EFFORTS = [
  { value: 'quick', word: 'Quick', hint: 'Two reviewers, with no time to think' },
  { value: 'standard', word: 'Standard', hint: 'Up to four reviewers' },
  { value: 'deep', word: 'Deep', hint: 'Every reviewer that applies, thinking at length' },
] as const

const PASSES = [
  { value: 1, word: '1', hint: 'Review and fix once' },
  { value: 2, word: '2', hint: 'Review the fixes too' },
  { value: 3, word: '3', hint: 'For critical code' },
  { value: 4, word: '4' },
  { value: 5, word: '5', hint: 'A review ends sooner when a pass makes no edit' },
]

export function Options({ draft, effort }: { draft: Draft; effort: Effort }) {
  return (
    <>
      <div className="option">
        <span className="label">Domain</span>
        <Select label="Domain" options={DOMAINS} value={draft.domain} onChange={(domain) => changeDraft({ domain })} />
      </div>
      <div className="option">
        <span className="label">Effort</span>
        <Segmented label="Effort" options={EFFORTS} value={effort} onChange={(effort) => changeDraft({ effort })} />
      </div>
      <div className="option">
        <span className="label">Passes</span>
        <Segmented
          label="Passes"
          options={PASSES}
          value={draft.passes}
          onChange={(passes) => changeDraft({ passes })}
        />
      </div>
    </>
  )
}
