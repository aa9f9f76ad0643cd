import { type ComponentProps, useId } from 'react'
import type { Repository } from '../../shared/api/inputs'
import type { GitTarget } from '../../shared/request'
import { changeDraft } from '../app/actions'
import { Segmented } from '../ui/Segmented'
import type { Draft } from './draft'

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

function targetOf(kind: Kind, { commits }: Repository): GitTarget | null {
  if (kind === 'files') return null
  if (kind === 'commit') return { kind, rev: commits[0]?.id ?? 'HEAD' }
  return kind === 'pr' ? { kind, number: 0 } : { kind }
}

function kindOf(target: GitTarget | null): Kind {
  if (target?.kind === 'since') return 'branch'
  return target?.kind === 'range' ? 'commit' : (target?.kind ?? 'files')
}

interface EntryProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  readonly label: string
  readonly onType: (text: string) => void
}

const Entry = ({ label, onType, ...input }: EntryProps) => (
  <label className="row small">
    <span className="muted">{label}</span>
    <input className="input" spellCheck={false} onChange={(event) => onType(event.target.value)} {...input} />
  </label>
)

interface ChoiceProps<Kinds> {
  readonly repository: Repository
  readonly target: Extract<GitTarget, { kind: Kinds }>
}

function BranchChoice({ repository, target }: ChoiceProps<'branch' | 'since'>) {
  const branches = useId()
  return (
    <>
      <Entry
        label="Against"
        list={branches}
        placeholder={repository.defaultBranch ?? 'A branch, tag or commit'}
        value={target.base ?? ''}
        onType={(base) => choose({ ...target, base: base.trim() || undefined })}
      />
      <datalist id={branches}>
        {repository.branches.map((branch) => branch !== repository.branch && <option key={branch} value={branch} />)}
      </datalist>
      <label className="row small">
        <input
          type="checkbox"
          checked={target.kind === 'since'}
          onChange={(event) => choose({ kind: event.target.checked ? 'since' : 'branch', base: target.base })}
        />
        With uncommitted work
      </label>
    </>
  )
}

function CommitChoice({ repository: { commits }, target }: ChoiceProps<'commit' | 'range'>) {
  const named = target.kind === 'commit' ? target.rev : target.range
  const isListed = commits.some(({ id }) => id === named)
  const name = (rev: string) => choose(rev.includes('..') ? { kind: 'range', range: rev } : { kind: 'commit', rev })
  return (
    <>
      <select
        className="input recent-commits"
        aria-label="Recent commits"
        value={isListed ? named : ''}
        onChange={(event) => name(event.target.value)}
      >
        {commits.map(({ id, subject }) => (
          <option key={id} value={id}>
            {id.slice(0, 7)} {subject}
          </option>
        ))}
        <option value="">Another commit, or a range…</option>
      </select>
      {!isListed && (
        <Entry label="Commit or range" placeholder="v1.2..HEAD" value={named} onType={(rev) => name(rev.trim())} />
      )}
    </>
  )
}

/** Which of a repository's changes to review. */
export function Changes({ repository, draft: { target, only, exclude } }: { repository: Repository; draft: Draft }) {
  return (
    <div className="changes">
      <Segmented<Kind>
        label="What to review"
        options={KINDS}
        value={kindOf(target)}
        onChange={(kind) => choose(targetOf(kind, repository))}
      />
      {(target?.kind === 'branch' || target?.kind === 'since') && <BranchChoice {...{ repository, target }} />}
      {(target?.kind === 'commit' || target?.kind === 'range') && <CommitChoice {...{ repository, target }} />}
      {target?.kind === 'pr' && (
        <>
          <Entry
            label="Number"
            inputMode="numeric"
            maxLength={9}
            value={target.number || ''}
            onType={(digits) => choose({ kind: 'pr', number: Number(digits.replace(/\D/g, '')) })}
          />
          <p className="small muted">One that has not been fetched is asked of GitHub, through its gh command.</p>
        </>
      )}
      <div className="narrowing">
        {target && (
          <Entry label="Only in" placeholder="src, README.md" value={only} onType={(only) => changeDraft({ only })} />
        )}
        <Entry
          label="Leave out"
          placeholder="docs/**, *.snap"
          value={exclude}
          onType={(exclude) => changeDraft({ exclude })}
        />
      </div>
    </div>
  )
}
