import { useId } from 'react'
import type { Repository } from '../../shared/api/inputs'
import type { GitTarget } from '../../shared/request'
import { changeDraft } from '../app/actions'
import { Segmented } from '../ui/Segmented'

const KINDS = [
  { value: 'local', word: 'Uncommitted', hint: 'Everything since the last commit, new files too' },
  { value: 'staged', word: 'Staged', hint: 'What the next commit would hold' },
  { value: 'branch', word: 'Branch', hint: 'The commits that this branch adds to another' },
  { value: 'commit', word: 'Commit', hint: 'One commit, or a range of them' },
  { value: 'pr', word: 'Pull request' },
  { value: 'files', word: 'All files' },
] as const

const choose = (target: GitTarget | null) => changeDraft({ target })

type Kind = (typeof KINDS)[number]['value']

function targetOf(kind: Kind): GitTarget | null {
  if (kind === 'files') return null
  if (kind === 'commit') return { kind, rev: 'HEAD' }
  return kind === 'pr' ? { kind, number: 0 } : { kind }
}

/** Which of a repository's changes to review. */
export function Changes({ repository, target }: { repository: Repository; target: GitTarget | null }) {
  const branches = useId()
  return (
    <div className="changes">
      <Segmented<Kind>
        label="What to review"
        options={KINDS}
        value={target?.kind === 'since' ? 'branch' : target?.kind === 'range' ? 'commit' : (target?.kind ?? 'files')}
        onChange={(kind) => choose(targetOf(kind))}
      />
      {target?.kind === 'branch' && (
        <label className="row small">
          <span className="muted">Against</span>
          <input
            className="input"
            list={branches}
            spellCheck={false}
            placeholder={repository.defaultBranch ?? 'A branch, tag or commit'}
            value={target.base ?? ''}
            onChange={(event) => choose({ kind: 'branch', base: event.target.value.trim() || undefined })}
          />
          <datalist id={branches}>
            {repository.branches.map(
              (branch) => branch !== repository.branch && <option key={branch} value={branch} />,
            )}
            <option value="HEAD~1" label="The last commit" />
          </datalist>
        </label>
      )}
      {target?.kind === 'pr' && (
        <>
          <label className="row small">
            <span className="muted">Number</span>
            <input
              className="input"
              inputMode="numeric"
              maxLength={9}
              value={target.number || ''}
              onChange={(event) => choose({ kind: 'pr', number: Number(event.target.value.replace(/\D/g, '')) })}
            />
          </label>
          <p className="small muted">One that has not been fetched is asked of GitHub, through its gh command.</p>
        </>
      )}
    </div>
  )
}
