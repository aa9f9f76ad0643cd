import { Pencil, Square } from 'lucide-react'
import { useState } from 'react'
import { findingsThatAre, type ReviewState } from '../../shared/state'
import { Activity } from '../activity/Activity'
import { editAgain, stopReview } from '../app/actions'
import { BoardTab } from '../board/BoardTab'
import { CodeView } from '../code/CodeView'
import { draftOf } from '../compose/draft'
import { ConfidenceTab } from '../confidence/ConfidenceTab'
import { Revision } from '../revision/Revision'
import { Button } from '../ui/Button'
import { Notice } from '../ui/Notice'
import { Tabs } from '../ui/Tabs'
import { capitalised } from '../ui/tone'
import { Pipeline } from './Pipeline'
import { Summary } from './Summary'
import { DOMAIN_NAMES, describeSize, outcomeOf, titleOf } from './wording'
import './review.css'

function TitleBar({ review }: { review: ReviewState }) {
  const [file] = review.plan?.files ?? []
  const facts = [
    file && DOMAIN_NAMES[file.domain],
    file && describeSize(file.text),
    review.request && `${capitalised(review.request.effort)} effort`,
  ]
  return (
    <header className="title-bar">
      <h1 className="truncate">{titleOf(review)}</h1>
      <span className="grow truncate muted">{facts.filter(Boolean).join(' · ')}</span>
      {review.ending ? (
        <Button key="edit" icon={Pencil} onClick={() => editAgain(review)}>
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
      {review.request && <CodeView file={{ path: titleOf(review), text: draftOf(review.request).text }} />}
    </>
  )
}

function Progress({ review }: { review: ReviewState }) {
  const [tab, setTab] = useState<'Board' | 'Revision' | 'Confidence' | 'Activity'>('Board')
  const [selected, setSelected] = useState<string | null>(null)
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
            count: findingsThatAre(review, 'confirmed').length,
            panel: <BoardTab review={review} selected={selected} onSelect={setSelected} />,
          },
          { name: 'Revision', count: review.edits.length, panel: <Revision review={review} /> },
          { name: 'Confidence', panel: <ConfidenceTab review={review} /> },
          { name: 'Activity', panel: <Activity review={review} /> },
        ]}
      />
    </>
  )
}

export function ReviewView({ review }: { review: ReviewState }) {
  const { ending, passes } = review
  return (
    <div className="screen">
      <TitleBar review={review} />
      <div className="review-body">
        {ending?.kind === 'failed' && !passes.length ? (
          <NotBegun review={review} message={ending.failure.message} />
        ) : (
          <Progress review={review} />
        )}
      </div>
    </div>
  )
}
