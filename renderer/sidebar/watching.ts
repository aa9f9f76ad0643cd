import { create } from 'zustand'
import type { WatchedCommit, WatchedRepository } from '../../shared/api/watching'
import { Tier } from '../../shared/finding'
import { emptyReview } from '../../shared/state'
import { count } from '../../shared/words'
import { outcomeOf } from '../review/wording'
import type { Mark } from '../ui/tone'

/** A mirror of the host's. */
export const useWatched = create<{ readonly repositories: readonly WatchedRepository[] }>(() => ({ repositories: [] }))

export function markOf({ review, isPending, open, mended, carried }: WatchedCommit): Mark {
  if (review && !review.ending) return { word: 'Reviewing', tone: 'accent' }
  if (isPending || !review) {
    return { word: review?.ending?.kind === 'failed' ? 'Failed, will try again' : 'Waiting', tone: 'neutral' }
  }
  if (open.length > 0) {
    const tiers = Tier.options.flatMap((tier) => {
      const amount = open.filter((finding) => finding.tier === tier).length
      return amount ? count(amount, tier.toLowerCase()) : []
    })
    return { word: `${tiers.join(', ')} open`, tone: open[0]?.tier === 'BLOCKER' ? 'danger' : 'warning' }
  }
  if (carried > 0) return { word: 'Reported again later', tone: 'neutral' }
  if (mended > 0) return { word: `${count(mended, 'finding')} mended`, tone: 'success' }
  return outcomeOf({ ...emptyReview(review.id), ending: review.ending, verdict: review.verdict })
}
