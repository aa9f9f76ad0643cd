import type { ReviewState } from '../../shared/state'
import { useApp } from '../app/store'

export const useIsBusy = (): boolean => useApp(({ reviews }) => Object.values(reviews).some(({ ending }) => !ending))

/** How many reviews this one waits for: none once it has begun. */
export const useReviewsAhead = ({ id, plan, ending, startedAt }: ReviewState): number =>
  useApp(({ reviews }) =>
    plan || ending
      ? 0
      : Object.values(reviews).filter((other) => other.id !== id && !other.ending && other.startedAt <= startedAt)
          .length,
  )
