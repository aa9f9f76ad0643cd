import { FileCheck } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import type { ReviewState } from '../../shared/state'
import { tallyOf } from '../../shared/tally'
import { Activity } from '../activity/Activity'
import { useCommand } from '../app/commands'
import { BoardTab } from '../board/BoardTab'
import { NO_FILTER } from '../board/columns'
import { fileOf } from '../finding/place'
import { FindingsTab, type Selection } from '../findings/FindingsTab'
import { PassesTab } from '../passes/PassesTab'
import { allEdits, applyEdits, copyCode, diskState, isComplete, undoApply } from '../revision/edits'
import { Revision } from '../revision/Revision'
import { Button } from '../ui/Button'
import { Tabs } from '../ui/Tabs'
import { Caveats } from './Caveats'
import { ResumeNotice } from './ResumeNotice'
import { Summary } from './Summary'
import { useComparison } from './use-comparison'

type Tab = 'Findings' | 'Board' | 'Revision' | 'Passes' | 'Activity'

export function ReviewBody({ review }: { review: ReviewState }) {
  const [chosen, setTab] = useState<Tab | null>(null)
  const tab = chosen ?? (review.verdict ? 'Findings' : 'Board')
  const [selection, setSelection] = useState<Selection>({})
  const comparison = useComparison(review)
  const [filter, setFilter] = useState(NO_FILTER)
  const [edit, setEdit] = useState<string | null>(null)

  useCommand('show-findings', () => setTab('Findings'))
  useCommand('show-board', () => setTab('Board'))
  useCommand('show-revision', () => setTab('Revision'))
  useCommand('show-passes', () => setTab('Passes'))
  useCommand('show-activity', () => setTab('Activity'))
  const canApply = review.ending !== null && diskState(review).isBehind
  useCommand('apply-edits', () => applyEdits(review), canApply)
  useCommand('undo-apply', () => undoApply(review), review.ending !== null && review.writtenEdits.length > 0)
  const { edits, declinedEdits } = review
  const all = useMemo(() => allEdits({ edits, declinedEdits }), [edits, declinedEdits])
  const toCopy = fileOf(review, (all.find(({ id }) => id === edit) ?? all[0])?.file) ?? review.plan?.files[0]
  useCommand('copy-code', () => copyCode(review, toCopy?.path), toCopy !== undefined && isComplete(toCopy))

  const { findings, modelCheck } = review
  const counted = useMemo(() => tallyOf({ findings, modelCheck }).counted.length, [findings, modelCheck])
  const openFinding = useCallback((finding: string) => {
    setSelection({ finding })
    setTab('Findings')
  }, [])

  return (
    <>
      <Summary review={review} />
      <div className="review-notices">
        <ResumeNotice review={review} />
        <Caveats review={review} />
      </div>
      <Tabs
        selected={tab}
        onSelect={setTab}
        action={
          tab === 'Findings' &&
          canApply && (
            <Button variant="primary" icon={FileCheck} onClick={() => applyEdits(review)}>
              Apply to files
            </Button>
          )
        }
        tabs={[
          {
            name: 'Findings',
            count: counted,
            panel: (
              <FindingsTab review={review} comparison={comparison} selection={selection} onSelect={setSelection} />
            ),
          },
          {
            name: 'Board',
            panel: (
              <BoardTab
                review={review}
                comparison={comparison}
                onOpen={openFinding}
                filter={filter}
                onFilter={setFilter}
              />
            ),
          },
          {
            name: 'Revision',
            count: review.edits.length,
            panel: <Revision review={review} selected={edit} onSelect={setEdit} />,
          },
          { name: 'Passes', panel: <PassesTab review={review} onOpen={openFinding} /> },
          { name: 'Activity', panel: <Activity review={review} /> },
        ]}
      />
    </>
  )
}
