import type { Handlers } from '../../shared/api'
import type { ReviewService } from '../service'

export const historyHandlers = (service: ReviewService) =>
  ({
    reviews: () => service.reviews(),
    stopReview: ({ review }) => service.stop(review),
  }) satisfies Partial<Handlers>
