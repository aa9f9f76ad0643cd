import { Domain } from '../../shared/request'
import { changeDraft } from '../app/actions'
import { DOMAIN_NAMES } from '../review/wording'
import { Segmented } from '../ui/Segmented'
import type { Draft } from './draft'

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

export function Options({ draft }: { draft: Draft }) {
  return (
    <>
      <label className="option">
        <span className="label">Domain</span>
        <select
          value={draft.domain}
          onChange={({ target }) => changeDraft({ domain: Domain.safeParse(target.value).data ?? 'auto' })}
        >
          <option value="auto">Automatic</option>
          {Domain.options.map((domain) => (
            <option key={domain} value={domain}>
              {DOMAIN_NAMES[domain]}
            </option>
          ))}
        </select>
      </label>
      <div className="option">
        <span className="label">Effort</span>
        <Segmented
          label="Effort"
          options={EFFORTS}
          value={draft.effort}
          onChange={(effort) => changeDraft({ effort })}
        />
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
