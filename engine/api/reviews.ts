import type { Handlers } from '../../shared/api'
import { CrosscheckError } from '../../shared/errors'
import { handoff } from '../export/handoff'
import { patchOf } from '../export/patch'
import type { ReviewService } from '../service'

const EXPORTS = { handoff, patch: patchOf }

export const reviewHandlers = (service: ReviewService) =>
  ({
    reviews: () => service.reviews(),
    startReview: (request) => ({ review: service.start(request).id }),
    stopReview: ({ review }) => service.stop(review),
    exportReview({ review, format }) {
      const state = service.reviews().find(({ id }) => id === review)
      if (!state) throw new CrosscheckError('usage', 'That review is no longer open. Run it again.')
      return EXPORTS[format](state)
    },
  }) satisfies Partial<Handlers>
