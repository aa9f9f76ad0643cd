import { upperFirst } from 'es-toolkit'
import { Pause, Pencil, Play, Square } from 'lucide-react'
import { useMemo } from 'react'
import { titleOf } from '../../shared/history'
import { effortOf } from '../../shared/source'
import type { ReviewState } from '../../shared/state'
import { count } from '../../shared/words'
import { setPaused, stopReview } from '../app/actions'
import { useCommand } from '../app/commands'
import { reviewAgain } from '../compose/again'
import { ExportMenu } from '../triage/ExportMenu'
import { KeyHelp } from '../triage/KeyHelp'
import { Button } from '../ui/Button'
import { DOMAIN_NAMES, describeSize } from './wording'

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

export function TitleBar({ review }: { review: ReviewState }) {
  const { plan, request } = review
  const subject = useMemo(() => {
    const [file, ...others] = plan?.files ?? []
    if (!file) return []
    return others.length ? [count(others.length + 1, 'file')] : [DOMAIN_NAMES[file.domain], describeSize(file.text)]
  }, [plan])
  const facts = [...subject, request && `${upperFirst(effortOf(request, plan?.project))} effort`]
  useCommand('review-again', () => reviewAgain(review), review.ending !== null)
  return (
    <header className="title-bar">
      <h1 className="truncate">{titleOf(review)}</h1>
      <span className="grow truncate muted">{facts.filter(Boolean).join(' · ')}</span>
      {/* Never last: a review may end just as the user goes to press Stop. */}
      {review.ending && (
        <Button icon={Pencil} onClick={() => reviewAgain(review)}>
          Edit and review again
        </Button>
      )}
      <KeyHelp />
      <ExportMenu review={review} />
      {!review.ending && !review.isQueued && <PauseButton review={review} />}
      {!review.ending && (
        <Button icon={Square} onClick={stopReview}>
          Stop
        </Button>
      )}
    </header>
  )
}
