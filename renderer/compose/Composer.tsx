import { FolderGit2, FolderOpen, SlidersHorizontal, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { Preview } from '../../shared/api/inputs'
import { pastedPlace } from '../../shared/pasted-place'
import { ENDPOINT } from '../../shared/settings'
import { changeDraft } from '../app/actions'
import { useCommand } from '../app/commands'
import { shortcut } from '../app/host'
import { useApp } from '../app/store'
import { CodeEditor } from '../code/CodeEditor'
import { LeavesMachine } from '../library/LeavesMachine'
import { ModelBanner } from '../library/ModelBanner'
import { remoteHost } from '../library/wording'
import { useIsBusy } from '../review/queue'
import { describeSize } from '../review/wording'
import { WatchButton } from '../sidebar/WatchButton'
import { Badge } from '../ui/Badge'
import { Button, IconButton } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { clearInput, editText, pickInputs, startReview } from './actions'
import { BatteryOffer } from './BatteryOffer'
import { Changes } from './Changes'
import { ChosenFiles, SetAside } from './Chips'
import { type Draft, hasInput, nameOf } from './draft'
import { Invitation } from './Invitation'
import { LanguageChoice } from './LanguageChoice'
import { countMore, More } from './More'
import { Options } from './Options'
import { PathOffer } from './PathOffer'
import { PreviewLine } from './PreviewLine'
import { ProveSwitch } from './ProveSwitch'
import { Reading } from './Reading'
import { Switch } from './Switch'
import { usePreview } from './use-preview'
import './compose.css'

function TitleBar({ draft, preview }: { draft: Draft; preview: Preview | null }) {
  const { selection, name, text, language } = draft
  const branch = selection?.repository?.branch
  const facts = [branch && `on ${branch}`, text && describeSize(text), selection && `in ${selection.folder}`]
  return (
    <header className="title-bar">
      <h1 className="truncate">{selection || name ? nameOf(draft) : 'New review'}</h1>
      {(selection || text) && <IconButton icon={X} label="Clear" onClick={clearInput} />}
      <span className="grow truncate muted">{facts.filter(Boolean).join(' · ')}</span>
      {selection?.repository && <WatchButton grant={selection.grant} />}
      {text && <LanguageChoice chosen={language} preview={preview} />}
      <Button icon={FolderOpen} variant="quiet" onClick={() => pickInputs('files')}>
        Open…
      </Button>
      <Button icon={FolderGit2} variant="quiet" onClick={() => pickInputs('repository')}>
        Repository…
      </Button>
    </header>
  )
}

/** What a review may do beyond reading its input: run it, read its project, and compare with an earlier review. */
function Surroundings({ draft: { prove, project, usesProject, previous } }: { draft: Draft }) {
  return (
    <div className="switches">
      <ProveSwitch isOn={prove} />
      {project && (
        <Switch
          checked={usesProject}
          hint={`Reviewers follow the rules in ${project.folder}, and may look up its other files`}
          onChange={(checked) => changeDraft({ usesProject: checked })}
        >
          <span className="truncate">
            Let reviewers read its project <span className="muted">{project.folder}</span>
          </span>
        </Switch>
      )}
      {previous && (
        <span className="row switch muted">
          Will be compared with the earlier review
          <IconButton icon={X} label="Do not compare" onClick={() => changeDraft({ previous: null })} />
        </span>
      )}
    </div>
  )
}

export function Composer({ hidden }: { hidden: boolean }) {
  const draft = useApp((state) => state.draft)
  // Even a local server may pass the code on.
  const usesEndpoint = useApp(({ library }) => library?.inUse === ENDPOINT)
  const hasModel = useApp(({ library }) => library?.inUse !== null)
  const remote = useApp(({ library }) => library && remoteHost(library))
  const isBusy = useIsBusy()
  const [showsMore, setShowsMore] = useState(false)
  // Review may be pressed before the preview is in. It then waits, since that may be a refusal.
  const [submitted, setSubmitted] = useState<Draft | null>(null)
  const previewed = usePreview(draft, !hidden || submitted !== null)
  const { preview, refusal, isReading } = previewed
  const canStart = hasInput(draft) && refusal === null
  useCommand('start-review', () => setSubmitted(draft), canStart && !hidden)
  useEffect(() => {
    if (!submitted || (submitted === draft && isReading)) return
    setSubmitted(null)
    if (submitted === draft && canStart) void startReview()
  }, [submitted, draft, isReading, canStart])
  const effort = draft.effort ?? preview?.effort ?? 'standard'
  const { selection } = draft
  const isListed = selection !== null && !selection.file
  const isPath = refusal !== null && !selection && !draft.name && pastedPlace(draft.text)?.kind === 'paths'
  const more = countMore(draft)
  return (
    <form
      className="screen"
      aria-label="New review"
      hidden={hidden}
      onSubmit={(event) => {
        event.preventDefault()
        setSubmitted(draft)
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return
        if (event.metaKey || event.ctrlKey) {
          event.preventDefault()
          event.currentTarget.requestSubmit()
        } else if (event.target instanceof HTMLInputElement) {
          // Return in a field must not start what may be an hour's work.
          event.preventDefault()
        }
      }}
    >
      <TitleBar draft={draft} preview={preview} />
      <div className="compose-banner" data-yields={hasInput(draft)}>
        <ModelBanner />
      </div>
      <SetAside />
      {selection && !selection.repository && <ChosenFiles selection={selection} />}
      {selection?.repository && <Changes repository={selection.repository} draft={draft} />}

      {isListed && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        <section className="compose-editor document" aria-label="Files" tabIndex={0}>
          {preview && <Reading preview={preview} />}
          {refusal && <Notice tone="danger">{refusal}</Notice>}
        </section>
      )}
      <div className="compose-editor" hidden={isListed}>
        <CodeEditor
          text={draft.text}
          name={(draft.language ? null : draft.name) ?? preview?.colourAs ?? null}
          isActive={!hidden && !isListed}
          onChange={editText}
        />
        {!draft.text && <Invitation staysHere={!usesEndpoint} />}
      </div>

      <footer className="compose-footer">
        {remote && <LeavesMachine host={remote} />}
        {!hasModel && (
          <p className="small muted" role="note">
            With no model, a review runs the analysers alone. They find what a rule can see, and cannot approve code.
          </p>
        )}
        {isPath && <PathOffer text={draft.text} />}
        {!isPath && !(isListed && refusal) && <PreviewLine {...previewed} hasModel={hasModel} isListed={isListed} />}
        {hasModel && !remote && <BatteryOffer effort={effort} />}
        <Surroundings draft={draft} />
        <textarea
          rows={2}
          aria-label="Task"
          placeholder="What should this code do? Optional, but reviewers check the code against it."
          value={draft.task}
          onChange={({ target }) => changeDraft({ task: target.value })}
        />
        {showsMore && <More draft={draft} preview={preview} />}
        <div className="compose-options">
          <Options draft={draft} effort={effort} />
          <Button
            icon={SlidersHorizontal}
            variant="quiet"
            aria-expanded={showsMore}
            onClick={() => setShowsMore(!showsMore)}
          >
            More {more > 0 && <Badge word={String(more)} tone="accent" />}
          </Button>
          <Button type="submit" variant="primary" disabled={!canStart} aria-busy={submitted !== null}>
            {isBusy ? 'Queue review' : 'Review'} <kbd aria-hidden>{shortcut('↩')}</kbd>
          </Button>
        </div>
      </footer>
    </form>
  )
}
