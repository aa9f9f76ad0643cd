import { Pause, Pencil, Play, Square } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { Activity } from '../activity/Activity'
import { setPaused, stopReview } from '../app/actions'
import { useCommand } from '../app/commands'
import { BoardTab } from '../board/BoardTab'
import { NO_FILTER } from '../board/columns'
import { CodeView } from '../code/CodeView'
import { reviewAgain } from '../compose/again'
import { ConfidenceTab } from '../confidence/ConfidenceTab'
import { CoverageTab } from '../coverage/CoverageTab'
import { fileOf } from '../finding/place'
import { PassesTab } from '../passes/PassesTab'
import { allEdits, applyEdits, copyCode, diskState, isComplete, undoApply } from '../revision/edits'
import { Revision } from '../revision/Revision'
import { ResumeNotice } from '../sidebar/ResumeNotice'
import { ExportMenu } from '../triage/ExportMenu'
import { KeyHelp } from '../triage/KeyHelp'
import { ReceiptToast } from '../triage/ReceiptToast'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { Tabs } from '../ui/Tabs'
import { capitalised } from '../ui/tone'
import { Pipeline } from './Pipeline'
import { Summary } from './Summary'
import { DOMAIN_NAMES, describeSize, outcomeOf, titleOf } from './wording'
import './review.css'

function PauseButton({ review: { id, pausedAt } }: { review: ReviewState }) {
  const isPaused = pausedAt !== null
  const toggle = () => setPaused(id, !isPaused)
  useCommand('pause-review', toggle)
  return (
    <Button icon={isPaused ? Play : Pause} onClick={toggle}>
      {isPaused ? 'Continue' : 'Pause'}
    </Button>
  )
}

function TitleBar({ review }: { review: ReviewState }) {
  const { plan, request } = review
  const subject = useMemo(() => {
    const [file, ...others] = plan?.files ?? []
    if (!file) return []
    return others.length ? [count(others.length + 1, 'file')] : [DOMAIN_NAMES[file.domain], describeSize(file.text)]
  }, [plan])
  const facts = [...subject, request && `${capitalised(request.effort)} effort`]
  useCommand('review-again', () => reviewAgain(review), review.ending !== null)
  return (
    <header className="title-bar">
      <h1 className="truncate">{titleOf(review)}</h1>
      <span className="grow truncate muted">{facts.filter(Boolean).join(' · ')}</span>
      <KeyHelp />
      <ExportMenu review={review} />
      {!review.ending && !review.isQueued && <PauseButton review={review} />}
      {review.ending ? (
        <Button key="edit" icon={Pencil} onClick={() => reviewAgain(review)}>
          Edit and review again
        </Button>
      ) : (
        <Button key="stop" icon={Square} onClick={stopReview}>
          Stop
        </Button>
      )}
    </header>
  )
}

/** A review that failed before any reviewer began has only its reason and the user's text to show. */
function NotBegun({ review, message }: { review: ReviewState; message: string }) {
  return (
    <>
      <div className="not-begun">
        <h2 className="figure">{outcomeOf(review).word}</h2>
        <Notice tone="danger">{message}</Notice>
      </div>
      {review.request?.input.kind === 'paste' && (
        <CodeView file={{ path: titleOf(review), text: review.request.input.text }} />
      )}
    </>
  )
}

type Tab = 'Board' | 'Revision' | 'Passes' | 'Confidence' | 'Coverage' | 'Activity'

function Progress({ review }: { review: ReviewState }) {
  const [tab, setTab] = useState<Tab>('Board')
  const [finding, setFinding] = useState<string | null>(null)
  const [filter, setFilter] = useState(NO_FILTER)
  const [edit, setEdit] = useState<string | null>(null)

  useCommand('show-board', () => setTab('Board'))
  useCommand('show-revision', () => setTab('Revision'))
  useCommand('show-passes', () => setTab('Passes'))
  useCommand('show-confidence', () => setTab('Confidence'))
  useCommand('show-coverage', () => setTab('Coverage'))
  useCommand('show-activity', () => setTab('Activity'))
  useCommand('apply-edits', () => applyEdits(review), review.ending !== null && diskState(review).isBehind)
  useCommand('undo-apply', () => undoApply(review), review.ending !== null && review.writtenEdits.length > 0)
  const { edits, declinedEdits } = review
  const all = useMemo(() => allEdits({ edits, declinedEdits }), [edits, declinedEdits])
  const toCopy = fileOf(review, (all.find(({ id }) => id === edit) ?? all[0])?.file) ?? review.plan?.files[0]
  useCommand('copy-code', () => copyCode(review, toCopy?.path), toCopy !== undefined && isComplete(toCopy))

  function openFinding(id: string) {
    setFinding(id)
    setFilter(NO_FILTER)
    setTab('Board')
  }

  return (
    <>
      <Summary review={review} onExplainConfidence={() => setTab('Confidence')} />
      <Pipeline review={review} />
      <Tabs
        selected={tab}
        onSelect={setTab}
        tabs={[
          {
            name: 'Board',
            count: Object.values(review.findings).filter(({ standing }) => standing.kind === 'confirmed').length,
            panel: (
              <BoardTab review={review} selected={finding} onSelect={setFinding} filter={filter} onFilter={setFilter} />
            ),
          },
          {
            name: 'Revision',
            count: review.edits.length,
            panel: <Revision review={review} selected={edit} onSelect={setEdit} />,
          },
          { name: 'Passes', panel: <PassesTab review={review} onOpen={openFinding} /> },
          { name: 'Confidence', panel: <ConfidenceTab review={review} /> },
          { name: 'Coverage', panel: <CoverageTab review={review} /> },
          { name: 'Activity', panel: <Activity review={review} /> },
        ]}
      />
    </>
  )
}

export function ReviewView({ review }: { review: ReviewState }) {
  const { ending, passes } = review
  return (
    <div className="screen" data-paused={review.pausedAt !== null}>
      <TitleBar review={review} />
      <div className="review-body">
        <div className="review-notices">
          <ResumeNotice review={review} />
        </div>
        {ending?.kind === 'failed' && !passes.length ? (
          <NotBegun review={review} message={ending.failure.message} />
        ) : (
          <Progress review={review} />
        )}
      </div>
      <ReceiptToast />
    </div>
  )
}
