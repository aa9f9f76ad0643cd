import type { ReviewState } from '../../shared/state'
import { useApp } from '../app/store'

export const useIsBusy = (): boolean => useApp(({ reviews }) => Object.values(reviews).some(({ ending }) => !ending))

/** How many reviews this one waits for. */
export const useReviewsAhead = ({ isQueued, ending, updatedAt }: ReviewState): number =>
  useApp(({ reviews }) => {
    if (!isQueued || ending) return 0
    const isAhead = (other: ReviewState) => !other.ending && (!other.isQueued || other.updatedAt < updatedAt)
    return Math.max(1, Object.values(reviews).filter(isAhead).length)
  })
