import { useMemo, useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { Activity } from '../activity/Activity'
import { useCommand } from '../app/commands'
import { BoardTab } from '../board/BoardTab'
import { NO_FILTER } from '../board/columns'
import { ConfidenceTab } from '../confidence/ConfidenceTab'
import { CoverageTab } from '../coverage/CoverageTab'
import { fileOf } from '../finding/place'
import { PassesTab } from '../passes/PassesTab'
import { allEdits, applyEdits, copyCode, diskState, isComplete, undoApply } from '../revision/edits'
import { Revision } from '../revision/Revision'
import { Tabs } from '../ui/Tabs'
import { Pipeline } from './Pipeline'
import { Summary } from './Summary'

type Tab = 'Board' | 'Revision' | 'Passes' | 'Confidence' | 'Coverage' | 'Activity'

export function ReviewBody({ review }: { review: ReviewState }) {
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
