import { uniq, xor } from 'es-toolkit'
import type { Preview } from '../../shared/api/inputs'
import { count } from '../../shared/words'
import { changeDraft } from '../app/actions'
import { reviewerName } from '../review/wording'
import { Button } from '../ui/Button'
import { Field } from '../ui/Field'
import { Select } from '../ui/Select'
import type { Draft } from './draft'
import { Switch } from './Switch'

/** How many of the folded options are in force, so that none acts unseen. */
export const countMore = ({ agents, revise, trustModel, maxTime, testCommand, selection }: Draft): number =>
  [agents.length, !revise, trustModel, maxTime, selection && testCommand.trim()].filter(Boolean).length

function ReviewerChoice({ agents, preview }: { agents: readonly string[]; preview: Preview | null }) {
  const chosen = agents.length ? agents : (preview?.reviewers ?? [])
  const roster = preview?.roster ?? agents
  return (
    <fieldset className="reviewer-choice">
      <legend className="label">Reviewers{!agents.length && ', chosen for the input and the effort'}</legend>
      {roster.map((name) => (
        <Switch
          key={name}
          checked={chosen.includes(name)}
          onChange={() => changeDraft({ agents: xor(chosen, [name]) })}
        >
          {reviewerName(name)}
        </Switch>
      ))}
      {!roster.length && <p className="small muted">They are listed once there is something to review.</p>}
      {agents.length > 0 && (
        <Button variant="quiet" onClick={() => changeDraft({ agents: [] })}>
          Choose for me
        </Button>
      )}
    </fieldset>
  )
}

const TIME_LIMITS = [1, 2, 5, 10, 20, 30, 60].map((minutes) => minutes * 60)

const limitOption = (seconds: number) => ({
  value: seconds,
  word: seconds % 60 ? count(seconds, 'second') : count(seconds / 60, 'minute'),
})

function TimeLimit({ maxTime }: Pick<Draft, 'maxTime'>) {
  // A review that came from the command may have any limit.
  const limits = uniq([...TIME_LIMITS, maxTime ?? []].flat()).sort((a, b) => a - b)
  return (
    <div className="switch row" title="Blockers come first. A review that runs out of time can be resumed">
      Time limit
      <Select
        label="Time limit"
        options={[{ value: 0, word: 'None' }, ...limits.map(limitOption)]}
        value={maxTime ?? 0}
        onChange={(seconds) => changeDraft({ maxTime: seconds || null })}
      />
    </div>
  )
}

export function More({ draft, preview }: { draft: Draft; preview: Preview | null }) {
  return (
    <section className="compose-more" aria-label="More options">
      <ReviewerChoice agents={draft.agents} preview={preview} />
      <div className="switches">
        <Switch checked={!draft.revise} onChange={(checked) => changeDraft({ revise: !checked })}>
          Make no edits
        </Switch>
        <Switch
          checked={draft.trustModel}
          hint="Skip the model check: the model votes and edits even if it would fail"
          onChange={(trustModel) => changeDraft({ trustModel })}
        >
          Trust this model
        </Switch>
        <TimeLimit maxTime={draft.maxTime} />
      </div>
      <Field
        label="Test command"
        placeholder="npm test"
        spellCheck={false}
        disabled={!draft.selection}
        hint={
          draft.selection
            ? `Checks the edits in a copy of the project. This runs model-written code ${draft.prove ? 'in the sandbox' : 'with your permissions'}, so you are asked first.`
            : 'Needs files or a repository, and not a paste.'
        }
        value={draft.selection ? draft.testCommand : ''}
        onChange={({ target }) => changeDraft({ testCommand: target.value })}
      />
    </section>
  )
}
