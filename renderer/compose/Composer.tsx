import { ClipboardPaste, FolderOpen } from 'lucide-react'
import example from '../../examples/orders.py?raw'
import { ENDPOINT } from '../../shared/settings'
import { changeDraft } from '../app/actions'
import { shortcut } from '../app/host'
import { useApp } from '../app/store'
import { CodeEditor } from '../code/CodeEditor'
import { LeavesMachine } from '../library/LeavesMachine'
import { ModelBanner } from '../library/ModelBanner'
import { remoteHost } from '../library/wording'
import { describeSize } from '../review/wording'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { editText, open, pickInputs, startReview } from './actions'
import { hasInput } from './draft'
import { Options } from './Options'
import './compose.css'

export function Composer({ hidden }: { hidden: boolean }) {
  const draft = useApp((state) => state.draft)
  // Even a local server may pass the code on.
  const usesEndpoint = useApp(({ library }) => library?.inUse === ENDPOINT)
  const hasModel = useApp(({ library }) => library?.inUse !== null)
  const remote = useApp(({ library }) => library && remoteHost(library))
  return (
    <form
      className="screen"
      aria-label="New review"
      hidden={hidden}
      onSubmit={(event) => {
        event.preventDefault()
        void startReview()
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return
        event.preventDefault()
        event.currentTarget.requestSubmit()
      }}
    >
      <header className="title-bar">
        <h1 className="truncate">{draft.name ?? 'New review'}</h1>
        <span className="grow muted">{draft.text && describeSize(draft.text)}</span>
        <Button icon={FolderOpen} variant="quiet" onClick={() => pickInputs('files')}>
          Open file…
        </Button>
      </header>

      <ModelBanner />

      <div className="compose-editor">
        <CodeEditor text={draft.text} name={draft.name} isActive={!hidden} onChange={editText} />
        {!draft.text && (
          <div className="compose-invitation empty">
            <ClipboardPaste size={28} strokeWidth={1.25} />
            <h2>Paste code, or drop a file</h2>
            <p>
              Reviewers look for problems, skeptics try to refute them, and what survives gets a small, checked edit.
              {!usesEndpoint && ' Your code stays on this machine.'}
            </p>
            <Button onClick={() => open({ kind: 'text', file: { name: 'orders.py', text: example } })}>
              Try an example
            </Button>
          </div>
        )}
      </div>

      <footer className="compose-footer">
        {remote && <LeavesMachine host={remote} />}
        {!hasModel && (
          <Notice tone="neutral">
            With no model, a review runs the analysers alone. They find what a rule can see, and cannot approve code.
          </Notice>
        )}
        <textarea
          rows={2}
          aria-label="Task"
          placeholder="What should this code do? Optional, but reviewers check the code against it."
          value={draft.task}
          onChange={({ target }) => changeDraft({ task: target.value })}
        />
        <div className="compose-options">
          <Options draft={draft} hasModel={hasModel} />
          <Button type="submit" variant="primary" disabled={!hasInput(draft)}>
            Review <kbd aria-hidden>{shortcut('↩')}</kbd>
          </Button>
        </div>
      </footer>
    </form>
  )
}
